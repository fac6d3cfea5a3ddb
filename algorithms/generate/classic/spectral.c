/* spectral: noise whose amplitude falls as 1/f^r.
 *
 * The unbounded form needs no transform of the whole. Each level is its parent, interpolated, plus white noise
 * through a small filter. That filter's response is exactly what the interpolated parent lacks of the power law,
 * and one serves every level, because a power law looks the same at every scale. periodic.c has the other form. */
#include "generator.h"
#include "hash.h"
#include "periodic.h"
#include "portable_math.h"
#include "refine.h"

typedef trn_spectral_settings settings;

enum { UNBOUNDED, PERIODIC };

static const trn_parameter parameters[] = {
    TRN_SEED_PARAMETER(settings, "Landscape"),
    TRN_RELIEF_PARAMETER(settings),
    {.name = "wavelength",
     TRN_VALUE(REAL, settings, wavelength),
     .initial = "3840",
     .min = 0.001,
     .max = 1e9,
     .unit = "m",
     .group = "Landscape",
     .help = "Size of the largest hills. The spectrum is level for much longer waves"},
    {.name = "exponent",
     TRN_VALUE(REAL, settings, exponent),
     .initial = "2",
     .min = 0,
     .max = 4,
     .group = "Detail",
     .help = "The r of the 1/f^r filter: 1.5 is jagged, and 2.5 rolling. Power falls as 1/f^2r"},
    {.name = "form",
     TRN_VALUE(CHOICE, settings, form),
     .initial = "unbounded",
     TRN_CHOICES("unbounded", "periodic"),
     .group = "Landscape",
     .help = "Unbounded never repeats. Periodic filters one tile by Fourier transform, and repeats without a seam"},
    {.name = "period",
     TRN_VALUE(SIZE, settings, period),
     .initial = "auto",
     .min = 1,
     .max = TRN_LONGEST_PERIOD,
     .unit = "cells",
     .group = "Periodic form",
     .help = "Width and height of the tile. Auto is the raster's"},
    {.name = "noise",
     TRN_VALUE(CHOICE, settings, noise),
     .initial = "white",
     TRN_CHOICES("white", "perlin"),
     .group = "Periodic form",
     .help = "What is filtered. Perlin is three octaves through a smoothstep, and gives smoother ground"},
    {0},
};

enum { STAGE = 12, SIDE = TRN_FILTER_SIDE, TAPS = 2 * SIDE - 1, NOMINAL_ITERATIONS = 12 };

typedef struct {
    const settings *own;
    trn_filter root_filter, filter;
    double root_variance, band_variance; /* of the roots, and that the next level adds, for noise of variance 1 */
} design;

/* Frequencies are in cycles to a node. */
static double power_law(double exponent, double u, double v, double lowest) {
    return trn_pow(fmax(u * u + v * v, lowest * lowest), -exponent);
}

/* The filter whose amplitude response is `response` at the multiples of 1 / TAPS, by an inverse cosine transform. */
static trn_filter filter_for(double response[SIDE][SIDE], const double *cosines) {
    double halfway[SIDE][SIDE] = {{0}};
    trn_filter filter;
    for (int u = 0; u < SIDE; u++)
        for (int y = 0; y < SIDE; y++)
            for (int v = 0; v < SIDE; v++)
                halfway[u][y] += response[u][v] * (v ? 2 : 1) * cosines[v * y % TAPS];
    for (int x = 0; x < SIDE; x++)
        for (int y = 0; y < SIDE; y++) {
            double sum = 0;
            for (int u = 0; u < SIDE; u++)
                sum += halfway[u][y] * (u ? 2 : 1) * cosines[u * x % TAPS];
            filter.of[x][y] = (float)(sum / (TAPS * TAPS));
        }
    return filter;
}

static design design_for(const settings *own) {
    double cosines[TAPS], passed[SIDE], folded[SIDE], root[SIDE][SIDE], band[SIDE][SIDE];
    for (int i = 0; i < TAPS; i++)
        cosines[i] = trn_cos(2 * TRN_PI * i / TAPS);
    for (int u = 0; u < SIDE; u++) {
        passed[u] = 0.5;
        for (int i = 0; i < 4; i++)
            passed[u] += trn_midway_weights[i] * cosines[u * (2 * i + 1) % TAPS];
        folded[u] = fmin((double)u / TAPS, 0.5 - (double)u / TAPS); /* the parent's wave that lands here */
    }
    design made = {own};
    for (int u = 0; u < SIDE; u++)
        for (int v = 0; v <= u; v++) {
            const double fu = (double)u / TAPS, fv = (double)v / TAPS, gain = passed[u] * passed[v];
            const double wanted = power_law(own->exponent, fu, fv, 1e-3);
            const double lacking =
                u ? fmax(wanted - gain * gain * power_law(own->exponent, folded[u], folded[v], 1e-3), 0) : 0;
            const double at_root = power_law(own->exponent, fu, fv, TRN_LOWEST_FREQUENCY);
            band[u][v] = band[v][u] = sqrt(lacking);
            root[u][v] = root[v][u] = sqrt(at_root);
            const double share = (u ? 2 : 1) * (v ? 2 : 1) * (u == v ? 1.0 : 2.0) / (TAPS * TAPS);
            made.root_variance += at_root * share;
            made.band_variance += lacking * share;
        }
    made.root_filter = filter_for(root, cosines);
    made.filter = filter_for(band, cosines);
    return made;
}

/* Interpolation keeps about this much of the variance of a level's finest waves. */
static const double variance_kept = 0.8;

static void draw(const trn_view *view, const void *subject, void *work) {
    const design *made = subject;
    const settings *own = made->own;
    trn_refinement terrain = {
        .rule = TRN_RULE_SPECTRAL,
        .key = trn_stage_key(own->seed, STAGE),
        .extent = {own->wavelength, own->wavelength},
        .iterations = TRN_AUTO,
        .mean = own->relief / 2,
        .deviation = own->relief / TRN_DEVIATIONS_IN_RELIEF,
        .root_mean = own->relief / 2,
        .ratio = trn_pow(2, 1 - own->exponent),
        .root_filter = &made->root_filter,
        .filter = &made->filter,
    };
    /* Where fine detail holds much of the variance, the relief is that of the detail which the cells show. */
    const int levels = own->exponent < 1.5 ? trn_iterations_for(&terrain, view) : NOMINAL_ITERATIONS;
    double bands = 0;
    for (int i = 0; i < levels; i++)
        bands = (bands + made->band_variance) * terrain.ratio * terrain.ratio;
    terrain.root_amplitude = terrain.deviation * sqrt(3 / ((made->root_variance + bands) * variance_kept));
    terrain.amplitude = terrain.root_amplitude * terrain.ratio;
    trn_draw_refined(view, &terrain, work);
}

static void make(const trn_job *job, const void *subject, trn_raster piece, void *work) {
    const design *made = subject;
    const trn_painter painter = {draw, made, work, made->own->relief / 2};
    trn_paint(job, &painter, piece, &((trn_refine_work *)work)->view);
}

static trn_status fill(const trn_job *job, const void *values, trn_raster piece, trn_context *context) {
    static const trn_generator unbounded = {.width = TRN_VIEW_WIDTH,
                                            .height = TRN_VIEW_HEIGHT,
                                            .work_bytes = sizeof(trn_refine_work),
                                            .nanoseconds = 1.5,
                                            .make = make};
    const settings *own = values;
    if (own->form == PERIODIC)
        return trn_periodic_fill(job, own, piece, context);
    const design made = design_for(own);
    return trn_make_pieces(job, &unbounded, &made, piece, context);
}

static trn_status check(const void *values, trn_context *context) {
    const settings *own = values;
    if (own->form == UNBOUNDED && (own->noise != TRN_FROM_WHITE || own->period[0] != TRN_AUTO))
        return trn_fail(context, TRN_BAD_REQUEST, "%s needs form=periodic",
                        own->period[0] != TRN_AUTO ? "period" : "noise=perlin");
    return own->period[0] == TRN_AUTO ? TRN_OK : trn_check_period(own->period[0], own->period[1], context);
}

const trn_operation trn_generate_spectral = {
    .verb = "generate",
    .method = "spectral",
    .summary = "Generate terrain with a power-law spectrum",
    .help = "Filters noise by 1/f^r, which gives a fractal surface of dimension 4 - r with no creases and no favoured "
            "direction. The periodic form tiles without a seam, at any size.",
    TRN_EXAMPLES("--method spectral --seed 42 --exponent 1.9 --size 1024x1024 terrain.tif",
                 "--method spectral --form periodic --size 1000x700 tile.tif"),
    .parameters = parameters,
    .outputs = trn_terrain_output,
    .reach = TRN_REACH_POINT,
    .algorithm =
        &(const trn_algorithm){.settings_size = sizeof(settings),
                               .check = check,
                               .generator = &(const trn_generator){.width = 16384, .height = 4096, .fill = fill}},
};
