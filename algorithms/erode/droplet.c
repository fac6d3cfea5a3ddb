/* Droplet erosion: drops of rain run downhill, take up sediment while they can carry more, and lay it down
 * where they slow. */
#include "droplet.h"

#include "reporting.h"
#include "window.h"

#include <math.h>

typedef trn_droplet_settings settings;

static const trn_parameter parameters[] = {
    TRN_SEED_PARAMETER(settings, "Rain"),
    {.name = "strength",
     TRN_VALUE(REAL, settings, strength),
     .initial = "1",
     .min = 0,
     .max = 1000,
     .group = "Rain",
     .help = "How much rain falls, in droplets to a cell. Erosion and time grow with it"},
    {.name = "scale",
     TRN_VALUE(REAL, settings, scale),
     .initial = "auto",
     .min = 1e-5,
     .max = 1e10,
     .unit = "m",
     .group = "Rain",
     .help = "Length of the slopes to erode; gullies deepen with it. Auto comes from the DEM's relief and slope"},
    {.name = "droplets",
     TRN_VALUE(INTEGER, settings, droplets),
     .initial = "auto",
     .min = 0,
     .max = 1e15,
     .group = "Rain",
     .advanced = true,
     .help = "About how many fall on the whole grid, in place of strength"},
    {.name = "lifetime",
     TRN_VALUE(INTEGER, settings, lifetime),
     .initial = "auto",
     .min = 1,
     .max = 1000,
     .unit = "steps",
     .group = "Rain",
     .advanced = true,
     .help = "Steps of one cell that a droplet runs before it drops its load. Auto covers the scale"},
    {.name = "brush",
     TRN_VALUE(REAL, settings, brush),
     .initial = "auto",
     .min = 0,
     .max = 1e10,
     .unit = "m",
     .group = "Rain",
     .help = "Radius over which a droplet cuts and fills, up to 32 cells. Auto is two cells"},
    {.name = "steering",
     TRN_VALUE(CHOICE, settings, steering),
     .initial = "continuous",
     TRN_CHOICES("continuous", "d8"),
     .group = "Droplets",
     .advanced = true,
     .help = "Run in any direction, or from cell to cell in the steepest of eight"},
    {.name = "capacity",
     TRN_VALUE(REAL, settings, capacity),
     .initial = "1",
     .min = 0,
     .max = 1000,
     .group = "Droplets",
     .advanced = true,
     .help = "Kc: a droplet can carry Kc * water * speed * sin(slope)"},
    {.name = "erosion-rate",
     TRN_VALUE(REAL, settings, erosion_rate),
     .initial = "0.05",
     .min = 0,
     .max = 1,
     .group = "Droplets",
     .advanced = true,
     .help = "Share of its spare capacity that it takes up in a sixteenth of the scale"},
    {.name = "deposition-rate",
     TRN_VALUE(REAL, settings, deposition_rate),
     .initial = "0.3",
     .min = 0,
     .max = 1,
     .group = "Droplets",
     .advanced = true,
     .help = "Share of its excess load that it lays down in that distance"},
    {.name = "evaporation",
     TRN_VALUE(REAL, settings, evaporation),
     .initial = "0.02",
     .min = 0,
     .max = 1,
     .group = "Droplets",
     .advanced = true,
     .help = "Share of its water that it loses in that distance"},
    {.name = "friction",
     TRN_VALUE(REAL, settings, friction),
     .initial = "0.3",
     .min = 0,
     .max = 1,
     .group = "Droplets",
     .advanced = true,
     .help = "Share of its energy that it loses in that distance"},
    {.name = "inertia",
     TRN_VALUE(REAL, settings, inertia),
     .initial = "0.1",
     .min = 0,
     .max = 0.99,
     .group = "Droplets",
     .advanced = true,
     .help = "Share of its heading that it keeps over that distance"},
    {.name = "gravity",
     TRN_VALUE(REAL, settings, gravity),
     .initial = "9.81",
     .min = 0,
     .max = 1000,
     .unit = "m/s2",
     .group = "Droplets",
     .advanced = true,
     .help = "Acceleration of gravity"},
    TRN_BED_PARAMETERS(settings),
    {0},
};

static const double most_density = 1000, widest_brush = 32;

static trn_status check(const void *values, trn_context *context) {
    const settings *droplet = values;
    if (droplet->droplets != TRN_AUTO && droplet->strength != 1)
        return trn_fail(context, TRN_BAD_REQUEST, "droplets and strength both set the amount of rain; give one");
    return TRN_OK;
}

static double three_figures(double value) {
    return trn_read_real(trn_rounded_text(value, 3).chars, NULL);
}

/* Relief over slope is the length of the land's slopes, and is much the same at any cell size. The lower bound
 * keeps the result visible on coarse grids, and rises on gentle ground, where droplets are slow. The upper one
 * keeps the time within reason on fine grids. */
static double natural_scale(const trn_survey *survey, double step) {
    const double gradient = fmax(survey->mean_gradient, 1e-9), length = 2 * survey->land_deviation / gradient;
    const double fewest_steps = TRN_CLAMP(10 / sqrt(gradient), 16, 48);
    return three_figures(TRN_CLAMP(length, fewest_steps * step, 192 * step));
}

static trn_status settle(const trn_job *job, void *values, trn_context *context) {
    settings *droplet = values;
    const trn_spacing cell = trn_grid_spacing(&job->grid, job->grid.height / 2);
    const double step = fmin(cell.x, cell.y), coarser = fmax(cell.x, cell.y);
    if (isnan(droplet->brush))
        droplet->brush = three_figures(2 * sqrt(step * coarser));
    if (droplet->brush > widest_brush * coarser)
        return trn_fail(context, TRN_BAD_REQUEST, "brush is wider than the limit of 32 cells, which is %s m here",
                        trn_rounded_text(widest_brush * coarser, 4).chars);
    if (trn_droplet_rainfall(&job->grid, &(settings){.droplets = droplet->droplets, .lifetime = 1}).density >
        most_density)
        return trn_fail(context, TRN_BAD_REQUEST, "droplets is more than the limit of 1000 to a cell");

    trn_survey survey = {0};
    if (isnan(droplet->scale) || isnan(droplet->bed.quantum))
        TRN_TRY(trn_survey_input(job, 1 << 22, false, &survey, context));
    if (isnan(droplet->scale))
        droplet->scale = natural_scale(&survey, step);
    if (droplet->lifetime == TRN_AUTO)
        droplet->lifetime = (int64_t)TRN_CLAMP(floor(droplet->scale / step + 0.5), 1, 1000);
    return trn_bed_settle(&droplet->bed, &survey, step, context);
}

static trn_status schedule(const trn_job *job, const void *values, trn_schedule *plan, trn_context *context) {
    (void)context;
    const settings *droplet = values;
    const trn_rainfall rain = trn_droplet_rainfall(&job->grid, droplet);
    const int kept_planes = trn_droplet_planes_for(job).changes;
    *plan = (trn_schedule){
        .steps = rain.rounds,
        .start_halo = TRN_BED_START_HALO,
        /* A droplet that changes a cell has been within its lifetime of it all along, and looks one cell on. */
        .step_halo = (int)droplet->lifetime + 3 + rain.passes,
        .planes = kept_planes + 1,
        .kept_planes = kept_planes,
        .outside = TRN_BED_OUTLET,
    };
    return TRN_OK;
}

static void start(const trn_tile *tile, trn_window cells, const trn_raster *inputs) {
    trn_bed_start(tile, &((const settings *)tile->settings)->bed, cells, inputs);
    const trn_droplet_planes planes = trn_droplet_planes_for(tile->job);
    if (planes.softness)
        trn_bed_start_field(tile, planes.softness, cells, inputs[TRN_BED_HARDNESS], 0, 1, -1);
    if (planes.rainfall)
        trn_bed_start_field(tile, planes.rainfall, cells, inputs[TRN_BED_RAINFALL], 1, 0, 1);
}

static void finish(const trn_tile *tile, trn_window cells, const trn_raster *inputs, const trn_raster *outputs) {
    const settings *droplet = tile->settings;
    trn_bed_finish(tile, &droplet->bed, cells, inputs, outputs);
    if (!outputs[TRN_BED_FLOW].cells)
        return;
    const double density = trn_droplet_rainfall(&tile->job->grid, droplet).density;
    for (int y = cells.y; y < cells.y + cells.height; y++) {
        const trn_spacing cell = trn_grid_spacing(&tile->job->grid, y);
        const float area = density > 0 ? (float)(cell.x * cell.y / density) : 0;
        const uint32_t *visits = trn_state(tile, trn_droplet_planes_for(tile->job).visits, cells.x, y);
        const float *heights = trn_cell(inputs[TRN_BED_DEM], cells.x, y);
        float *flow = trn_cell(outputs[TRN_BED_FLOW], cells.x, y);
        for (int x = 0; x < cells.width; x++)
            flow[x] = isfinite(heights[x]) ? (float)visits[x] * area : NAN;
    }
}

static trn_status conclude(const trn_job *job, const void *values, const int64_t *tallies, trn_report *report,
                           trn_context *context) {
    trn_report_integer(report, "droplets", tallies[TRN_DROPLET_COUNT]);
    return trn_bed_conclude(job, &((const settings *)values)->bed, tallies, report, context);
}

static const trn_stepper stepper = {schedule, start, trn_droplet_round, finish, conclude};

const trn_operation trn_erode_droplet = {
    .verb = "erode",
    .method = "droplet",
    .summary = "Carve gullies and lay fans with droplets of rain",
    .help = "Droplets run downhill, cut where they speed up, and drop their load where they slow. The default "
            "scales with the ground, from LiDAR to SRTM. Lakes, sea and nodata stay as they are.",
    TRN_EXAMPLES("dem.tif eroded.tif", "--strength 3 --mask road.geojson dem.tif weathered.tif",
                 "--erosion-map cut.tif --flow-map flow.tif TERRAIN:seed=42,size=1024x1024 gullies.tif"),
    .parameters = parameters,
    .inputs = trn_bed_inputs,
    .outputs = trn_bed_outputs,
    .reach = TRN_REACH_HALO,
    .algorithm = &(
        const trn_algorithm){.settings_size = sizeof(settings), .check = check, .settle = settle, .stepper = &stepper},
};
