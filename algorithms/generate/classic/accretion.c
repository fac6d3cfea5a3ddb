/* accretion: random fractal objects, heaped on a plain.
 *
 * Each square of an endless lattice hashes its own roots, and each object hashes its children, so a window needs
 * only the trees that reach it. A generation too small for the cells to show is not drawn: its expected volume is
 * given to its parents, and the mean height stays as it is. */
#include "accretion_kernel.h"
#include "hash.h"
#include "portable_math.h"
#include "support.h"

#include <string.h>

typedef struct {
    uint64_t seed;
    int primitive;
    double min_radius, max_radius, height, cover, craters;
    int64_t min_children, max_children, depth;
    double shrink;
} settings;

#define KEY(key, kind, member, value, low, high, ...) \
    { .name = (key), TRN_VALUE(kind, settings, member), .initial = (value), .min = (low), .max = (high), __VA_ARGS__ }

static const trn_parameter parameters[] = {
    TRN_SEED_PARAMETER(settings, "Landscape"),
    {.name = "primitive",
     TRN_VALUE(CHOICE, settings, primitive),
     .initial = "cone",
     TRN_CHOICES("cone", "hemisphere", "gaussian"),
     .group = "Landscape",
     .help = "The shape of every object"},
    KEY("max-radius", REAL, max_radius, "4000", 0.001, 1e8, .unit = "m", .group = "Landscape",
        .help = "Radius of the largest objects"),
    KEY("min-radius", REAL, min_radius, "auto", 0.001, 1e8, .unit = "m", .group = "Landscape",
        .help = "Radius of the smallest objects that have no parent. Auto is half of max-radius"),
    KEY("height", REAL, height, "350", 0, 1e5, .unit = "m", .group = "Landscape",
        .help = "Height of the largest objects. Smaller ones are lower in proportion"),
    KEY("cover", REAL, cover, "2", 0.001, 16, .group = "Landscape",
        .help = "How many objects without a parent lie over a point, on average"),
    KEY("craters", REAL, craters, "0", 0, 1, .group = "Landscape",
        .help = "Share of the objects that are dug out of the plain, with their descendants"),
    KEY("min-children", INTEGER, min_children, "auto", 0, 64, .group = "Detail",
        .help = "Fewest children of an object. Auto is half of max-children; give both the same for a fixed count"),
    KEY("max-children", INTEGER, max_children, "8", 0, 64, .group = "Detail", .help = "Most children of an object"),
    KEY("shrink", REAL, shrink, "2.2", 1.2, 16, .group = "Detail",
        .help = "How many times smaller a child is than its parent"),
    KEY("depth", INTEGER, depth, "4", 0, TRN_DEEPEST_TREE, .group = "Detail", .help = "Generations of children"),
    {0},
};

enum { STAGE = 16, MOST_LAYERS = 1000, MOST_OBJECTS_TO_A_CELL = 4 };

static double min_radius_of(const settings *own) {
    return isnan(own->min_radius) ? own->max_radius / 2 : own->min_radius;
}

static int min_children_of(const settings *own) {
    return (int)(own->min_children == TRN_AUTO ? (own->max_children + 1) / 2 : own->min_children);
}

static double mean_children(const settings *own) {
    return (min_children_of(own) + (double)own->max_children) / 2;
}

/* The mean of a power of the roots' radius, which is uniform, as a share of that power of the largest. */
static double radius_moment(const settings *own, int power) {
    double sum = 0;
    for (int i = 0; i <= power; i++)
        sum = 1 + sum * min_radius_of(own) / own->max_radius;
    return sum / (power + 1);
}

/* 1 + ratio + ... + ratio^generations. */
static double series(double ratio, int64_t generations) {
    double sum = 1;
    for (int i = 0; i < generations; i++)
        sum = 1 + sum * ratio;
    return sum;
}

/* The expected volume of an object and so many generations of descendants, over its own. */
static double volume_gain(const settings *own, int64_t generations) {
    return series(mean_children(own) / (own->shrink * own->shrink * own->shrink), generations);
}

/* The mean height that the objects would give if none were a crater. */
static double mean_heap(const settings *own) {
    const double bell = ((1 - TRN_BELL_RIM) / TRN_BELL_DECAY - TRN_BELL_RIM) / (1 - TRN_BELL_RIM);
    const double fullness[] = {[TRN_CONE] = 1.0 / 3, [TRN_HEMISPHERE] = 2.0 / 3, [TRN_BELL] = bell};
    return own->cover * own->height * fullness[own->primitive] * radius_moment(own, 3) / radius_moment(own, 2) *
           volume_gain(own, own->depth);
}

static double mean_height(const settings *own) {
    return mean_heap(own) * (1 - 2 * own->craters);
}

static trn_lineage lineage_for(const settings *own, double cell, bool averaged) {
    trn_lineage lineage = {(trn_primitive)own->primitive, min_children_of(own), (int)own->max_children, own->shrink};
    double radius = own->max_radius / cell, objects = own->cover / (TRN_PI * radius * radius * radius_moment(own, 2));
    for (; lineage.generations < own->depth; lineage.generations++) {
        radius /= own->shrink;
        objects *= mean_children(own);
        if (radius < (averaged ? 2 : 0.5) || objects > MOST_OBJECTS_TO_A_CELL)
            break;
    }
    /* Descendants spill past their ancestor's rim, so it grows both ways. */
    const int64_t hidden = own->depth - lineage.generations;
    const double gain = volume_gain(own, hidden);
    lineage.wider = fmin(sqrt(sqrt(gain)), series(1 / own->shrink, hidden));
    lineage.higher = gain / (lineage.wider * lineage.wider);
    return lineage;
}

static double dot(trn_point a, trn_point b) {
    return a.x * b.x + a.y * b.y;
}

static void lay_canvas(const trn_view *view, trn_canvas *canvas) {
    const double step = sqrt(dot(view->across, view->across));
    canvas->x_axis = (trn_point){view->across.x / step, view->across.y / step};
    canvas->y_axis = (trn_point){canvas->x_axis.y, -canvas->x_axis.x};
    if (dot(view->rows[view->height - 1], canvas->y_axis) < dot(view->rows[0], canvas->y_axis))
        canvas->y_axis = (trn_point){-canvas->y_axis.x, -canvas->y_axis.y};
    canvas->width = view->width;
    canvas->height = view->height;
    canvas->sheared = view->rotated;
    for (int x = 0; x < view->width + TRN_MAX_LANES; x++)
        canvas->columns[x] = (view->first_column + x) * step;
    for (ptrdiff_t y = 0; y < view->height; y++) {
        canvas->rows[y] = dot(view->rows[y], canvas->y_axis);
        canvas->shifts[y] = dot(view->rows[y], canvas->x_axis);
        memset(canvas->cells + y * TRN_CANVAS_STRIDE, 0, ((size_t)view->width + TRN_MAX_LANES) * sizeof(float));
    }
    const int last = view->height - 1;
    canvas->per_column = 1 / step;
    canvas->per_row = 1 / fabs(dot(view->down, canvas->y_axis));
    canvas->low = (trn_point){canvas->columns[0] + fmin(canvas->shifts[0], canvas->shifts[last]), canvas->rows[0]};
    canvas->high = (trn_point){canvas->columns[view->width - 1] + fmax(canvas->shifts[0], canvas->shifts[last]),
                               canvas->rows[last]};
}

typedef struct {
    const settings *own;
    trn_lineage lineage;
    double zoom; /* on every length, where cells are larger than any object */
    double side; /* of the lattice's squares */
    double roots_to_a_square;
    trn_canvas *canvas;
} field;

static void add_square(const field *self, int64_t column, int64_t row) {
    const settings *own = self->own;
    const uint64_t key = trn_hash(trn_hash(trn_stage_key(own->seed, STAGE), row), column);
    const int roots = (int)(self->roots_to_a_square + trn_unit_interval(key));
    for (int i = 0; i < roots; i++) {
        const uint64_t root = trn_hash(key, i);
        double draws[4];
        for (int j = 0; j < 4; j++)
            draws[j] = trn_unit_interval(trn_hash(root, -2 - j));
        const double radius = min_radius_of(own) + (own->max_radius - min_radius_of(own)) * draws[2];
        const trn_object object = {root,
                                   {((double)column + draws[0]) * self->side, ((double)row + draws[1]) * self->side},
                                   radius * self->zoom,
                                   (draws[3] < own->craters ? -radius : radius) * own->height / own->max_radius};
        TRN_DISPATCH(trn_add_tree)(self->canvas, &self->lineage, object);
    }
}

static void add_trees(const field *self, const trn_view *view) {
    const settings *own = self->own;
    const double reach = own->max_radius * self->zoom * series(1 / own->shrink, own->depth) * 1.001;
    trn_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        const double column = view->first_column + (corner & 1 ? view->width - 1 : 0);
        const trn_point row = view->rows[corner & 2 ? view->height - 1 : 0];
        const trn_point at = {column * view->across.x + row.x, column * view->across.y + row.y};
        low = (trn_point){fmin(low.x, floor((at.x - reach) / self->side)),
                          fmin(low.y, floor((at.y - reach) / self->side))};
        high = (trn_point){fmax(high.x, floor((at.x + reach) / self->side)),
                           fmax(high.y, floor((at.y + reach) / self->side))};
    }
    /* Rows may lie far apart near a pole, with nothing wanted between them. */
    if ((high.x - low.x + 1) * (high.y - low.y + 1) > 64.0 * (view->width * view->height + 4)) {
        trn_view halves[2];
        trn_view_split(view, view->rotated && view->width > view->height, halves);
        add_trees(self, &halves[0]);
        add_trees(self, &halves[1]);
        return;
    }
    lay_canvas(view, self->canvas);
    for (int64_t row = (int64_t)low.y; row <= (int64_t)high.y; row++)
        for (int64_t column = (int64_t)low.x; column <= (int64_t)high.x; column++)
            add_square(self, column, row);
    /* The means of such cells vary less than points do. */
    const float spread = view->averaged ? (float)(1 / self->zoom) : 1, level = (float)mean_height(own) * (1 - spread);
    for (ptrdiff_t y = 0; y < view->height; y++)
        for (int x = 0; x < view->width; x++)
            view->cells[y * view->stride + x] = self->canvas->cells[y * TRN_CANVAS_STRIDE + x] * spread + level;
}

static void draw(const trn_view *view, const void *subject, void *canvas) {
    const settings *own = subject;
    const double cell = trn_cell_size(view->across, view->down), zoom = fmax(cell / own->max_radius, 1);
    const field self = {own,
                        lineage_for(own, cell, view->averaged),
                        zoom,
                        4 * own->max_radius * zoom,
                        own->cover * 16 / (TRN_PI * radius_moment(own, 2)),
                        canvas};
    add_trees(&self, view);
}

typedef struct {
    trn_view_work view;
    trn_canvas canvas;
} accretion_work;

static void make(const trn_job *job, const void *values, trn_raster piece, void *memory) {
    accretion_work *work = memory;
    trn_paint(job, &(trn_painter){draw, values, &work->canvas, mean_height(values)}, piece, &work->view);
}

/* The mean, and room for a few of the tallest trees on top of each other. */
static trn_height_span span(const trn_job *job, const void *values) {
    (void)job;
    const settings *own = values;
    const double tree = own->height * fmax(volume_gain(own, own->depth), series(1 / own->shrink, own->depth));
    const double most = mean_heap(own) + tree * (2 + 1.5 * sqrt(own->cover));
    return (trn_height_span){own->craters > 0 ? -most : 0, own->craters < 1 ? most : 0};
}

static trn_status check(const void *values, trn_context *context) {
    const settings *own = values;
    if (min_radius_of(own) > own->max_radius)
        return trn_fail(context, TRN_BAD_REQUEST, "min-radius is more than max-radius, which is %s",
                        trn_real_text(own->max_radius).chars);
    if (min_children_of(own) > own->max_children)
        return trn_fail(context, TRN_BAD_REQUEST, "min-children is more than max-children, which is %d",
                        (int)own->max_children);
    /* The work for one cell is that of the trees whose reach covers it. */
    const double reach = series(1 / own->shrink, own->depth);
    const double layers =
        own->cover * reach * reach * series(mean_children(own) / (own->shrink * own->shrink), own->depth);
    if (layers > MOST_LAYERS)
        return trn_fail(context, TRN_BAD_REQUEST,
                        "about %s objects would be tried for each cell, and the limit is %d; lower depth, "
                        "max-children or cover, or raise shrink",
                        trn_rounded_text(layers, 2).chars, MOST_LAYERS);
    return TRN_OK;
}

static const trn_generator generator = {.width = TRN_VIEW_WIDTH,
                                        .height = TRN_VIEW_HEIGHT,
                                        .work_bytes = sizeof(accretion_work),
                                        .nanoseconds = 8,
                                        .make = make,
                                        .span = span};

const trn_operation trn_generate_accretion = {
    .verb = "generate",
    .method = "accretion",
    .summary = "Generate terrain by heaping up fractal objects",
    .help = "Adds cones, hemispheres or bells at random places on a plain. Each has smaller children inside it, which "
            "have children in turn. Negative objects make craters.",
    TRN_EXAMPLES(
        "--method accretion --seed 42 --size 1024x1024 terrain.tif",
        "--method accretion --primitive hemisphere --craters 1 --cover 0.4 --shrink 3 --size 1024x1024 moon.tif"),
    .parameters = parameters,
    .outputs = trn_terrain_output,
    .reach = TRN_REACH_POINT,
    .algorithm = &(const trn_algorithm){.settings_size = sizeof(settings), .check = check, .generator = &generator},
};
