#include "world.h"

#include "hash.h"
#include "portable_math.h"
#include "window.h"

/* The value that a share of a normal distribution lies below, to about 0.01 (Tukey's lambda form). */
static float quantile(double share) {
    if (share <= 0 || share >= 1)
        return share <= 0 ? -20 : 20;
    return (float)(4.91 * (trn_pow(share, 0.14) - trn_pow(1 - share, 0.14)));
}

void trn_world_begin(trn_world *world, const trn_rivers_settings *settings, const trn_grid *grid) {
    const bool curved = grid->ground == TRN_GROUND_GEOGRAPHIC || grid->ground == TRN_GROUND_MERCATOR;
    *world = (trn_world){.settings = *settings, .ground = trn_grid_plane(1, 1, 1)};
    if (curved) {
        world->ground.ground = TRN_GROUND_MERCATOR;
        world->ground.semi_major = grid->semi_major;
        world->ground.eccentricity = grid->eccentricity;
    }
    /* A landmass spans about a dozen root cells. */
    while (trn_level_cell(world->root) * 18 < settings->landmass)
        world->root++;
    world->sea_threshold = -quantile(settings->land);
    world->mountain_bias = TRN_CLAMP(quantile(settings->mountains), -4, 3);
    world->plateau_bias = quantile(settings->plateaus);

    const double values[] = {settings->relief,          settings->land,      settings->valley_spacing,
                             settings->ruggedness,      settings->mountains, settings->plateaus,
                             settings->floodplains,     settings->landmass,  world->ground.semi_major,
                             world->ground.eccentricity};
    for (int half = 0; half < 2; half++)
        world->identity[half] = trn_hash_reals(trn_stage_key(settings->seed, -1 - half), values, TRN_COUNT(values));
}

enum { SURVEY_SIDE = 8, CANDIDATES = 48 };

/* Picks, among fields of the same kind, one that suits the default window: about `share` of it lies above
 * `threshold`, and its top-left corner, where small windows lie, is above `corner`. The choice depends on no
 * setting but the field's own size, so that moving a slider does not change to another landscape. */
static void choose_for_home(trn_fractal *field, double threshold, double share, double corner, trn_fractal_work *work) {
    const trn_grid window = trn_grid_plane(SURVEY_SIDE, SURVEY_SIDE, 4096 * trn_level_cell(0) / (SURVEY_SIDE - 1));
    const trn_grid home = trn_grid_shifted(&window, -0.4, -0.4);
    trn_fractal_place_rows(work, &home, 0, SURVEY_SIDE);
    trn_fractal_place_columns(work, &home, 0, SURVEY_SIDE);
    work->cell_size = 0;
    const uint64_t family = field->key;
    double best = INFINITY;
    for (int i = 0; i < CANDIDATES; i++) {
        trn_fractal candidate = *field;
        float values[SURVEY_SIDE * SURVEY_SIDE];
        candidate.key = trn_hash(family, i);
        trn_fractal_sum(work, &candidate, values, SURVEY_SIDE);
        double above = 0;
        for (int cell = 0; cell < TRN_COUNT(values); cell++)
            above += (values[cell] > threshold) / (double)TRN_COUNT(values);
        const double miss = 5 * fabs(above - share) + 2 * fmax(corner - values[0], 0);
        if (miss < best) {
            best = miss;
            field->key = candidate.key;
        }
    }
}

void trn_world_choose_fields(trn_world *world, trn_fractal_work *work) {
    const double landmass = world->settings.landmass;
    const trn_fractal kinds[TRN_FIELDS] = {
        [TRN_FIELD_CONTINENT] = {.wavelength = landmass, .octaves = 9, .persistence = 0.55},
        [TRN_FIELD_PROVINCE] = {.wavelength = 600e3, .octaves = 2, .persistence = 0.5},
        [TRN_FIELD_BELT] = {.wavelength = 130e3, .octaves = 2, .persistence = 0.55, .form = TRN_FORM_RIDGED},
        [TRN_FIELD_MASSIF] = {.wavelength = 26e3, .octaves = 5, .persistence = 0.62},
        [TRN_FIELD_CROSS_MASSIF] = {.wavelength = 26e3, .octaves = 5, .persistence = 0.62},
        [TRN_FIELD_STRIKE] = {.wavelength = 300e3, .octaves = 2, .persistence = 0.5},
        [TRN_FIELD_ROCK] = {.wavelength = 5e3, .octaves = 4, .persistence = 0.7},
        [TRN_FIELD_SOIL] = {.wavelength = 20e3, .octaves = 3, .persistence = 0.6},
        [TRN_FIELD_PLATEAU] = {.wavelength = 110e3, .octaves = 5, .persistence = 0.5},
    };
    for (int i = 0; i < TRN_FIELDS; i++) {
        trn_fractal *field = &world->fields[i];
        *field = kinds[i];
        field->key = trn_stage_key(world->settings.seed, i);
        field->kind = TRN_NOISE_SIMPLEX;
        field->lacunarity = 2.03;
        field->deviation = 1;
        field->averaged = true;
    }
    const double strike = TRN_PI * trn_unit_interval(trn_stage_key(world->settings.seed, -5));
    for (int i = 0; i < 2; i++) {
        trn_fractal *massif = &world->fields[TRN_FIELD_MASSIF + i];
        massif->kind = TRN_NOISE_PERLIN; /* the quicker, and off the axes its grain does not show */
        massif->stretch = 2.8;
        massif->strike = (trn_point){trn_cos(strike + 1.1 * i), trn_sin(strike + 1.1 * i)};
    }
    choose_for_home(&world->fields[TRN_FIELD_CONTINENT], 0.05, 0.88, landmass < 200e3 ? 1.3 : 0.55, work);
    choose_for_home(&world->fields[TRN_FIELD_PROVINCE], 0.3, 0.6, 0.3, work);
    choose_for_home(&world->fields[TRN_FIELD_BELT], 0, 0.55, 0.7, work);
}

trn_grid trn_level_grid(const trn_world *world, int level, trn_region region) {
    const double cell = trn_level_cell(level);
    trn_grid grid = world->ground;
    grid.width = region.width;
    grid.height = region.height;
    memcpy(grid.transform, (double[]){(double)region.x * cell, cell, 0, (double)-region.y * cell, 0, -cell},
           sizeof grid.transform);
    return grid;
}

static void sum_field(const trn_world *world, int field, int level, trn_fractal_work *work, float *out,
                      ptrdiff_t stride) {
    trn_fractal fractal = world->fields[field];
    fractal.averaged = level <= world->root + 1 || world->averaged;
    trn_fractal_sum(work, &fractal, out, stride);
}

/* Fades from one strike to the other, keeping the variance. Most pieces need only one of the two costly fields. */
static void sum_massif(const trn_world *world, int level, trn_fractal_work *work, float *const *planes,
                       ptrdiff_t stride) {
    float *massif = planes[TRN_FIELD_MASSIF], *cross = planes[TRN_FIELD_CROSS_MASSIF],
          *shares = planes[TRN_FIELD_STRIKE];
    const int width = work->cells.width, height = work->cells.height;
    int along = 0, across = 0;
    for (ptrdiff_t y = 0; y < height; y++)
        for (ptrdiff_t i = y * stride; i < y * stride + width; i++) {
            const float t = TRN_CLAMP(shares[i] * 1.25F + 0.5F, 0, 1);
            shares[i] = t * t * (3 - 2 * t);
            along |= shares[i] < 1;
            across |= shares[i] > 0;
        }
    sum_field(world, along ? TRN_FIELD_MASSIF : TRN_FIELD_CROSS_MASSIF, level, work, massif, stride);
    if (!along || !across)
        return;
    sum_field(world, TRN_FIELD_CROSS_MASSIF, level, work, cross, stride);
    for (ptrdiff_t y = 0; y < height; y++)
        for (ptrdiff_t i = y * stride; i < y * stride + width; i++)
            massif[i] = massif[i] * (1 - shares[i] * shares[i]) + cross[i] * shares[i] * (2 - shares[i]);
}

void trn_world_sample(const trn_world *world, int level, trn_region region, float *const *planes, ptrdiff_t stride,
                      trn_fractal_work *work) {
    const trn_grid grid = trn_level_grid(world, level, region);
    const trn_tiling pieces = trn_cut(trn_whole(&grid), TRN_NOISE_SIDE, TRN_NOISE_SIDE);
    for (int64_t i = 0; i < pieces.count; i++) {
        const trn_window piece = trn_piece(&pieces, i);
        if (piece.x == 0) {
            trn_fractal_place_rows(work, &grid, piece.y, piece.height);
            work->cell_size = trn_level_cell(level) * 0.7;
        }
        trn_fractal_place_columns(work, &grid, piece.x, piece.width);
        float *parts[TRN_FIELDS];
        for (int field = 0; field < TRN_FIELDS; field++) {
            parts[field] = planes[field] + piece.y * stride + piece.x;
            if (field != TRN_FIELD_MASSIF && field != TRN_FIELD_CROSS_MASSIF)
                sum_field(world, field, level, work, parts[field], stride);
        }
        sum_massif(world, level, work, parts, stride);
    }
}
