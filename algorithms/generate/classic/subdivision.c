/* diamond-square and midpoint: a rectangle is quartered again and again, and its new points are displaced. */
#include "generator.h"
#include "hash.h"
#include "refine.h"
#include "support.h"

typedef struct {
    uint64_t seed;
    double relief, roughness, displacement;
    double extent[2];
    int64_t iterations;
    int anchor;
    double corners[4];
} settings;

#define CORNER(key, index, which)                                                                                   \
    {                                                                                                               \
        .name = (key), TRN_VALUE(REAL, settings, corners[index]), .initial = "auto", .min = -1e6, .max = 1e6,       \
        .unit = "m", .group = "Corners", .help = "Height of the first rectangle's " which " corner. Auto is random" \
    }

static const trn_parameter parameters[] = {
    TRN_SEED_PARAMETER(settings, "Landscape"),
    TRN_RELIEF_PARAMETER(settings),
    {.name = "extent",
     TRN_VALUE(EXTENT, settings, extent),
     .initial = "auto",
     .min = 0.001,
     .max = 1e9,
     .unit = "m",
     .group = "Landscape",
     .help = "Side of the first square, or XxY for a rectangle. Auto is 3840, or the whole raster if anchored to it"},
    TRN_ANCHOR_PARAMETER(settings, "Whether the first rectangle starts at the map's origin, or at the raster's corner"),
    {.name = "roughness",
     TRN_VALUE(REAL, settings, roughness),
     .initial = "0.5",
     .min = 0,
     .max = 1,
     .group = "Detail",
     .help = "Each iteration's displacement over the last one's. At 1 it does not depend on depth"},
    {.name = "iterations",
     TRN_VALUE(INTEGER, settings, iterations),
     .initial = "auto",
     .min = 0,
     .max = TRN_MOST_ITERATIONS,
     .group = "Detail",
     .help = "How many times the rectangle is quartered. Auto goes down to the cell size"},
    {.name = "displacement",
     TRN_VALUE(REAL, settings, displacement),
     .initial = "auto",
     .min = 0,
     .max = 1e6,
     .unit = "m",
     .group = "Detail",
     .advanced = true,
     .help = "The most that the first iteration moves a point up or down. Auto follows the relief"},
    CORNER("corner-nw", 0, "north-west"),
    CORNER("corner-ne", 1, "north-east"),
    CORNER("corner-sw", 2, "south-west"),
    CORNER("corner-se", 3, "south-east"),
    {0},
};

/* How much of the variance of the roots' noise, and of an iteration's, is left in the finished ground; and the first
 * displacement over the roots' own, at a roughness of 1. */
static const struct {
    int stage;
    double from_roots, from_iteration, gain;
} rules[] = {[TRN_RULE_DIAMOND_SQUARE] = {10, 1.0 / 3, 1.0 / 3, 1}, [TRN_RULE_MIDPOINT] = {11, 4.0 / 9, 1.0 / 9, 2}};

/* The relief holds for this many iterations, so that more or fewer leave the large shapes as they are. */
enum { NOMINAL_ITERATIONS = 7 };

static const double default_extent = 3840; /* 2^7 cells of the default size */

static trn_spacing extent_of(const trn_job *job, const settings *own) {
    if (!isnan(own->extent[0]))
        return (trn_spacing){own->extent[0], own->extent[1]};
    if (own->anchor == TRN_ANCHOR_MAP)
        return (trn_spacing){default_extent, default_extent};
    const trn_spacing cell = trn_raster_cell(job);
    return (trn_spacing){cell.x * TRN_MAX(job->full->width - 1, 1), cell.y * TRN_MAX(job->full->height - 1, 1)};
}

static trn_refinement refinement_of(trn_rule rule, const trn_job *job, const settings *own) {
    double iterations_variance = 0;
    for (int i = 0; i < NOMINAL_ITERATIONS; i++)
        iterations_variance = rules[rule].from_iteration + iterations_variance * own->roughness * own->roughness;
    const double first = rules[rule].gain * own->roughness;
    const double root = own->relief / TRN_DEVIATIONS_IN_RELIEF *
                        sqrt(3 / (rules[rule].from_roots + first * first * iterations_variance));
    const double amplitude = isnan(own->displacement) ? root * first : own->displacement;
    double mean = 0;
    for (int i = 0; i < 4; i++)
        mean += (isnan(own->corners[i]) ? own->relief / 2 : own->corners[i]) / 4;
    return (trn_refinement){
        .rule = rule,
        .key = trn_stage_key(own->seed, rules[rule].stage),
        .extent = extent_of(job, own),
        .iterations = own->iterations,
        .mean = mean,
        .deviation = sqrt((root * root * rules[rule].from_roots + amplitude * amplitude * iterations_variance) / 3),
        .root_mean = own->relief / 2,
        .root_amplitude = root,
        .amplitude = amplitude,
        .ratio = own->roughness,
        .corners = own->corners,
    };
}

static trn_rule rule_of(const trn_job *job);

static void make(const trn_job *job, const void *values, trn_raster piece, void *work) {
    const settings *own = values;
    const trn_refinement terrain = refinement_of(rule_of(job), job, own);
    const trn_painter painter = {trn_draw_refined, &terrain, work, terrain.mean, (trn_anchoring)own->anchor};
    trn_paint(job, &painter, piece, &((trn_refine_work *)work)->view);
}

static trn_height_span span(const trn_job *job, const void *values) {
    const settings *own = values;
    const trn_refinement terrain = refinement_of(rule_of(job), job, own);
    double low = terrain.root_mean, high = low;
    for (int i = 0; i < 4; i++)
        low = fmin(low, own->corners[i]), high = fmax(high, own->corners[i]);
    return (trn_height_span){low - 5.25 * terrain.deviation, high + 5.25 * terrain.deviation};
}

static const trn_algorithm algorithm = {
    .settings_size = sizeof(settings),
    .generator = &(const trn_generator){.width = TRN_VIEW_WIDTH,
                                        .height = TRN_VIEW_HEIGHT,
                                        .work_bytes = sizeof(trn_refine_work),
                                        .nanoseconds = 0.5,
                                        .make = make,
                                        .span = span},
};

const trn_operation trn_generate_diamond_square = {
    .verb = "generate",
    .method = "diamond-square",
    .summary = "Generate terrain by the diamond-square algorithm",
    .help = "Each square's centre, and then each edge's midpoint, is the mean of the four points around it plus a "
            "random displacement that shrinks with every iteration. The squares go on for ever, without seams.",
    TRN_EXAMPLES("--method diamond-square --seed 42 --roughness 0.55 --size 1024x1024 terrain.tif",
                 "--method diamond-square --anchor raster --size 513x513 --corner-nw 2000 --corner-se 0 slope.tif"),
    .parameters = parameters,
    .outputs = trn_terrain_output,
    .reach = TRN_REACH_POINT,
    .algorithm = &algorithm,
};

const trn_operation trn_generate_midpoint = {
    .verb = "generate",
    .method = "midpoint",
    .summary = "Generate terrain by displacing the centres of rectangles",
    .help = "Each rectangle is quartered. The midpoints of its edges are plain means, and only its centre is "
            "displaced, so the edges of the larger rectangles show as straight creases.",
    TRN_EXAMPLES("--method midpoint --seed 42 --size 1024x1024 terrain.tif",
                 "--method midpoint --anchor raster --size 513x257 --corner-nw 900 --corner-ne 400 --corner-sw 300 "
                 "--corner-se 0 --displacement 200 patch.tif"),
    .parameters = parameters,
    .outputs = trn_terrain_output,
    .reach = TRN_REACH_POINT,
    .algorithm = &algorithm,
};

static trn_rule rule_of(const trn_job *job) {
    return trn_recipe_operation(job->recipe) == &trn_generate_midpoint ? TRN_RULE_MIDPOINT : TRN_RULE_DIAMOND_SQUARE;
}
