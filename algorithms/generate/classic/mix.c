/* mix: the weighted average or sum of two generators. Each is named as METHOD or METHOD[key=value,...]: recipe text
 * already holds together inside brackets, and they pass through VRTs and QGIS, which quotes do not. */
#include "generator.h"
#include "recipe_parts.h"
#include "window.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { AVERAGE, SUM };
enum { DEEPEST_BRACKETS = 2, LONGEST_PART = 2048 };

typedef struct {
    uint64_t seed;
    const char *parts[2];
    int combine;
    double weights[2];
} settings;

#define PART(key, index, method)                                                                                     \
    {.name = (key),                                                                                                  \
     TRN_VALUE(TEXT, settings, parts[index]),                                                                        \
     .initial = (method),                                                                                            \
     .group = "Landscape",                                                                                           \
     .help = "A method, with any keys of its own in brackets, as in fbm[form=ridged,relief=800]"},                   \
    {                                                                                                                \
        .name = key "-weight", TRN_VALUE(REAL, settings, weights[index]), .initial = "1", .min = -1000, .max = 1000, \
        .group = "Landscape", .help = "Weight of the " key " method"                                                 \
    }

static const trn_parameter parameters[] = {
    TRN_SEED_PARAMETER(settings, "Landscape"),
    PART("first", 0, "diamond-square"),
    PART("second", 1, "spectral"),
    {.name = "combine",
     TRN_VALUE(CHOICE, settings, combine),
     .initial = "average",
     TRN_CHOICES("average", "sum"),
     .group = "Landscape",
     .help = "The average divides the weighted sum by the sum of the weights"},
    {0},
};

static int bracket_depth(const char *text) {
    int deepest = 0;
    for (int depth = 0; *text; text++) {
        depth += (*text == '[') - (*text == ']' && depth > 0);
        deepest = TRN_MAX(deepest, depth);
    }
    return deepest;
}

/* Refuses keys that only the whole mix can have, and tells whether the part has its own seed. */
static trn_status vet_keys(char *keys, bool *seeded, trn_context *context) {
    trn_pairs pairs;
    pairs.count = 0;
    TRN_TRY(trn_pairs_parse(&pairs, keys, context));
    const trn_parameter *shared[] = {trn_placement_parameters(), trn_finish_parameters()};
    for (int i = 0; i < TRN_COUNT(shared); i++)
        for (const trn_parameter *row = shared[i]; row->name; row++)
            if (trn_pairs_find(&pairs, row->name))
                return trn_fail(context, TRN_BAD_REQUEST, "%s belongs to the whole mix, outside the brackets",
                                row->name);
    *seeded = trn_pairs_find(&pairs, "seed");
    return TRN_OK;
}

static trn_status parse(const char *part, uint64_t seed, trn_recipe **recipe, trn_context *context) {
    const int length = (int)strlen(part), name = (int)strcspn(part, "[");
    if (length > LONGEST_PART || bracket_depth(part) > DEEPEST_BRACKETS)
        return trn_fail(context, TRN_BAD_REQUEST, "the limits are %d bytes, and brackets %d deep", LONGEST_PART,
                        DEEPEST_BRACKETS);
    if ((name < length && part[length - 1] != ']') || (int)strcspn(part, ",;=\"#\r\n") < name)
        return trn_fail(context, TRN_BAD_REQUEST, "'%.60s' is not of the form METHOD or METHOD[key=value,...]", part);
    const int inside = TRN_MAX(length - name - 2, 0);
    const char *keys = part + TRN_MIN(name + 1, length);
    char text[LONGEST_PART + 64], inherited[32] = "";
    bool seeded = false;
    snprintf(text, sizeof text, "%.*s", inside, keys);
    TRN_TRY(vet_keys(text, &seeded, context));
    if (!seeded)
        snprintf(inherited, sizeof inherited, "seed=%" PRIu64, seed);
    snprintf(text, sizeof text, "method=%.*s;%s;%.*s", name, part, inherited, inside, keys);
    return trn_recipe_parse("generate", text, recipe, context);
}

/* The caller frees the recipe, whatever the status. */
static trn_status recipe_of(const settings *own, int index, trn_recipe **recipe, trn_context *context) {
    *recipe = NULL;
    trn_status status = parse(own->parts[index], own->seed, recipe, context);
    const trn_algorithm *algorithm = *recipe ? (*recipe)->operation->algorithm : NULL;
    if (algorithm && (!algorithm->generator || algorithm->settle))
        status = trn_fail(context, TRN_BAD_REQUEST, "%s cannot be mixed", (*recipe)->operation->method);
    if (status != TRN_BAD_REQUEST)
        return status;
    char reason[sizeof context->message];
    memcpy(reason, context->message, sizeof reason);
    return trn_fail(context, status, "in %s: %s", index ? "second" : "first", reason);
}

static trn_status check(const void *values, trn_context *context) {
    const settings *own = values;
    if (own->combine == AVERAGE && !(own->weights[0] + own->weights[1] > 1e-6))
        return trn_fail(context, TRN_BAD_REQUEST,
                        "first-weight and second-weight must add up to more than 0, unless combine=sum");
    for (int i = 0; i < 2; i++) {
        trn_recipe *recipe;
        const trn_status status = recipe_of(own, i, &recipe, context);
        trn_recipe_free(recipe);
        TRN_TRY(status);
    }
    return TRN_OK;
}

static float weight_of(const settings *own, int index) {
    return (float)(own->weights[index] / (own->combine == AVERAGE ? own->weights[0] + own->weights[1] : 1));
}

static trn_status make_part(const trn_job *job, const settings *own, int index, trn_raster out, trn_context *context) {
    trn_recipe *recipe;
    trn_status status = recipe_of(own, index, &recipe, context);
    trn_job part = *job;
    part.recipe = recipe;
    if (status == TRN_OK)
        status = trn_make_heights(&part, out, context);
    trn_recipe_free(recipe);
    return status;
}

static trn_status combine(const trn_job *job, const settings *own, trn_raster piece, trn_raster second,
                          trn_context *context) {
    TRN_TRY(make_part(job, own, 0, piece, context));
    TRN_TRY(make_part(job, own, 1, second, context));
    const float weights[2] = {weight_of(own, 0), weight_of(own, 1)};
    for (ptrdiff_t y = 0; y < piece.window.height; y++) {
        float *row = piece.cells + y * piece.stride;
        for (int x = 0; x < piece.window.width; x++)
            row[x] = row[x] * weights[0] + second.cells[y * second.stride + x] * weights[1];
    }
    return TRN_OK;
}

static trn_status fill(const trn_job *job, const void *values, trn_raster piece, trn_context *context) {
    float *second = malloc((size_t)trn_cell_count(piece.window) * sizeof *second);
    const trn_status status =
        second ? combine(job, values, piece, trn_packed(second, piece.window), context) : trn_out_of_memory(context);
    free(second);
    return status;
}

static trn_height_span span(const trn_job *job, const void *values) {
    trn_height_span sum = {0, 0};
    for (int i = 0; i < 2; i++) {
        trn_context unheard = {0};
        trn_recipe *recipe;
        trn_job part = *job;
        trn_height_span one = {-INFINITY, INFINITY};
        if (recipe_of(values, i, &recipe, &unheard) == TRN_OK && recipe) {
            part.recipe = recipe;
            one = trn_height_span_of(&part);
            if (recipe->operation->algorithm->generator->has_sea) /* its floor is ground like any other here */
                one.low = -one.high;
        }
        trn_recipe_free(recipe);
        const double weight = weight_of(values, i);
        if (weight != 0)
            sum = (trn_height_span){sum.low + weight * (weight > 0 ? one.low : one.high),
                                    sum.high + weight * (weight > 0 ? one.high : one.low)};
    }
    return sum;
}

static const trn_generator generator = {.width = 2048, .height = 512, .fill = fill, .span = span};

const trn_operation trn_generate_mix = {
    .verb = "generate",
    .method = "mix",
    .summary = "Generate the average or the sum of two methods",
    .help = "Averaging softens the creases of one method with the other, and adding lays one's detail over the other. "
            "Each takes the mix's seed unless it has its own.",
    TRN_EXAMPLES("--method mix --seed 42 --combine sum --size 1024x1024 terrain.tif",
                 "--method mix --first 'fbm[form=ridged]' --second 'accretion[craters=1,cover=0.3]' --size 1024x1024 "
                 "mixed.tif"),
    .parameters = parameters,
    .outputs = trn_terrain_output,
    .reach = TRN_REACH_POINT,
    .algorithm = &(const trn_algorithm){.settings_size = sizeof(settings), .check = check, .generator = &generator},
};
