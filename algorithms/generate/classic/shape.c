/* shape: analytic surfaces, whose slopes and catchments are known exactly. */
#include "hash.h"
#include "portable_math.h"
#include "support.h"
#include "view.h"

enum { CONE, PLANE, HILL, VALLEY, RIDGES };

typedef struct {
    uint64_t seed;
    int shape, anchor;
    double slope, aspect, fall, wavelength;
} settings;

static const trn_parameter parameters[] = {
    {.name = "shape",
     TRN_VALUE(CHOICE, settings, shape),
     .initial = "cone",
     TRN_CHOICES("cone", "plane", "hill", "valley", "ridges"),
     .group = "Landscape",
     .help = "A cone, a tilted plane, a Gaussian hill, a V-shaped valley, or sine ridges"},
    TRN_ANCHOR_PARAMETER(settings, "Whether shapes repeat across the map, or one is centred on the raster"),
    {.name = "slope",
     TRN_VALUE(REAL, settings, slope),
     .initial = "15",
     .min = 0,
     .max = 89,
     .unit = "degrees",
     .group = "Landscape",
     .help = "Slope of the plane or the cone, across the valley's sides, or where the hill or a ridge is steepest"},
    {.name = "aspect",
     TRN_VALUE(REAL, settings, aspect),
     .initial = "180",
     .min = 0,
     .max = 360,
     .unit = "degrees",
     .group = "Landscape",
     .help = "The way that the plane faces, or that the valley and the ridges run, clockwise from north"},
    {.name = "fall",
     TRN_VALUE(REAL, settings, fall),
     .initial = "auto",
     .min = 0,
     .max = 89,
     .unit = "degrees",
     .group = "Landscape",
     .help = "Slope along the valley or the ridges. Auto is 1 for the valley, and 0 for ridges"},
    {.name = "wavelength",
     TRN_VALUE(REAL, settings, wavelength),
     .initial = "auto",
     .min = 0.001,
     .max = 1e9,
     .unit = "m",
     .group = "Landscape",
     .help = "Width of one shape. Auto is 7680, or the raster's shorter side if anchored to it"},
    {.name = "seed",
     TRN_VALUE(SEED, settings, seed),
     .initial = "0",
     .group = "Landscape",
     .help = "Picks the voids and the sensor noise. The shape itself is not random"},
    {0},
};

/* A hill's width is this many standard deviations. */
enum { HILL_DEVIATIONS = 8 };

typedef struct {
    int shape;
    bool repeats;
    double width, gradient, fall;
    trn_point centre, downhill;
    double farthest; /* of the raster's points from its centre */
} surface;

static double tangent(double degrees) {
    return trn_sin(degrees * TRN_PI / 180) / trn_cos(degrees * TRN_PI / 180);
}

/* Exact at the compass points, so that a plane which faces one has level rows or columns. */
static trn_point heading(double degrees) {
    const trn_point way = {trn_sin(degrees * TRN_PI / 180), trn_cos(degrees * TRN_PI / 180)};
    return fmod(degrees, 90) == 0 ? (trn_point){round(way.x), round(way.y)} : way;
}

static surface surface_of(const trn_job *job, const settings *own) {
    surface made = {own->shape, own->anchor == TRN_ANCHOR_MAP, own->wavelength, tangent(own->slope),
                    .downhill = heading(own->aspect)};
    if (own->shape == VALLEY || own->shape == RIDGES)
        made.fall = tangent(!isnan(own->fall) ? own->fall : own->shape == VALLEY);
    const trn_spacing cell = trn_raster_cell(job), size = {cell.x * job->full->width, cell.y * job->full->height};
    if (isnan(made.width))
        made.width = made.repeats ? 7680 : fmin(size.x, size.y);
    made.centre = made.repeats ? (trn_point){made.width / 2, -made.width / 2} : (trn_point){size.x / 2, -size.y / 2};
    made.farthest = made.repeats ? INFINITY : sqrt(size.x * size.x + size.y * size.y) / 2;
    return made;
}

/* The distance past the nearest multiple of the shape's width. */
static double folded(const surface *self, double distance) {
    return distance - self->width * floor(distance / self->width + 0.5);
}

static double peak_of(const surface *self) {
    switch (self->shape) {
    case HILL: return self->gradient * self->width / HILL_DEVIATIONS * trn_exp(0.5);
    case RIDGES: return self->gradient * self->width / TRN_PI;
    default: return self->gradient * self->width / 2;
    }
}

static double height_at(const surface *self, double peak, double x, double y) {
    x -= self->centre.x, y -= self->centre.y;
    const double along = x * self->downhill.x + y * self->downhill.y,
                 across = x * self->downhill.y - y * self->downhill.x;
    if (self->shape == PLANE)
        return 0 - self->gradient * along;
    if (self->shape == VALLEY)
        return self->gradient * fabs(self->repeats ? folded(self, across) : across) - self->fall * along;
    if (self->shape == RIDGES)
        return peak * (1 + trn_cos(2 * TRN_PI * TRN_CLAMP(folded(self, across) / self->width, -1, 1))) / 2 -
               self->fall * along;
    if (self->repeats)
        x = folded(self, x), y = folded(self, y);
    const double squared = x * x + y * y, deviation = self->width / HILL_DEVIATIONS;
    if (self->shape == HILL)
        return peak * trn_exp(-fmin(squared / (2 * deviation * deviation), 200));
    return peak - self->gradient * sqrt(squared);
}

/* An overview takes four points about the centre, which is exact for a plane. They are turned at random, so that
 * cells cannot fall in step with the shapes. */
static double mean_at(const surface *self, double peak, const trn_view *view, trn_point at) {
    const uint64_t hash = trn_hash_reals(0, (const double[]){at.x, at.y}, 2);
    double a = trn_unit_interval(hash) / 2, b = trn_unit_interval(hash << 32) / 2, sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += height_at(self, peak, at.x + a * view->across.x + b * view->down.x,
                         at.y + a * view->across.y + b * view->down.y);
        const double turned = -b;
        b = a, a = turned;
    }
    return sum / 4;
}

static void draw(const trn_view *view, const void *subject, void *work) {
    (void)work;
    const double peak = peak_of(subject);
    for (int y = 0; y < view->height; y++)
        for (int x = 0; x < view->width; x++) {
            const double column = view->first_column + x;
            const trn_point at = {column * view->across.x + view->rows[y].x, column * view->across.y + view->rows[y].y};
            view->cells[y * view->stride + x] =
                (float)(view->averaged ? mean_at(subject, peak, view, at) : height_at(subject, peak, at.x, at.y));
        }
}

static void make(const trn_job *job, const void *values, trn_raster piece, void *work) {
    const settings *own = values;
    const surface made = surface_of(job, own);
    trn_paint(job, &(trn_painter){draw, &made, NULL, NAN, (trn_anchoring)own->anchor}, piece, work);
}

static trn_height_span span(const trn_job *job, const void *values) {
    const surface made = surface_of(job, values);
    const double peak = peak_of(&made), tilt = made.shape == PLANE ? made.gradient : made.fall;
    const double drop = tilt > 0 ? tilt * made.farthest : 0;
    const double side = made.gradient * (made.repeats ? made.width * sqrt(0.5) : made.farthest);
    const double high = made.shape == PLANE ? 0 : made.shape == VALLEY ? side : peak;
    return (trn_height_span){(made.shape == CONE ? peak - side : 0) - drop, high + drop};
}

static const trn_generator generator = {.width = TRN_VIEW_WIDTH,
                                        .height = TRN_VIEW_HEIGHT,
                                        .work_bytes = sizeof(trn_view_work),
                                        .nanoseconds = 5,
                                        .make = make,
                                        .span = span};

const trn_operation trn_generate_shape = {
    .verb = "generate",
    .method = "shape",
    .summary = "Generate an exact shape, for testing GIS software",
    .help = "A cone, a plane, a Gaussian hill, a V-shaped valley or sine ridges. Each cell is a formula's value at its "
            "centre, so slopes, aspects and catchments are known.",
    TRN_EXAMPLES(
        "--method shape --shape cone --anchor raster --slope 20 --size 501x501 cone.tif",
        "--method shape --shape valley --anchor raster --voids 0.02 --sensor-noise 0.5 --size 501x501 valley.tif"),
    .parameters = parameters,
    .outputs = trn_terrain_output,
    .reach = TRN_REACH_POINT,
    .algorithm = &(const trn_algorithm){.settings_size = sizeof(settings), .generator = &generator},
};
