/* A root lies at the centre of the full raster's cell at the origin, so where cells are a power of two smaller than
 * the extent they are nodes, and the raster is the textbook's array. Other grids interpolate the coarsest level
 * that is at least as fine as they are. */
#include "refine.h"

#include "hash.h"
#include "support.h"

#include <string.h>

/* A view in the units of one level's lattice, whose rows run south. */
typedef struct {
    const trn_refinement *terrain;
    trn_refine_work *work;
    int level; /* below 0, the cells are wider than the roots' spacing */
    trn_spacing spacing;
    trn_point across, down, origin;
} sampler;

static trn_point in_lattice(trn_point point, trn_spacing spacing) {
    return (trn_point){point.x / spacing.x, -point.y / spacing.y};
}

static int level_for(trn_spacing extent, trn_point across, trn_point down, double share) {
    int exponent;
    frexp(trn_cell_size(in_lattice(across, extent), in_lattice(down, extent)) * share * (1 + 1e-9), &exponent);
    return 1 - exponent;
}

int trn_iterations_for(const trn_refinement *terrain, const trn_view *view) {
    if (terrain->iterations != TRN_AUTO)
        return (int)terrain->iterations;
    const int level = level_for(terrain->extent, view->full_across, view->full_down, 1);
    return TRN_CLAMP(level, 0, TRN_MOST_ITERATIONS);
}

static void set_corners(const double *corners, trn_nodes roots) {
    for (int y = 0; y < roots.height; y++)
        for (int x = 0; x < roots.width; x++) {
            const double given = corners[((roots.y + y) & 1) * 2 + ((roots.x + x) & 1)];
            if (!isnan(given))
                roots.heights[y * TRN_NODE_STRIDE + x] = (float)given;
        }
}

/* Cells that span many roots get a lattice of their own, whose spread is that of the ground, or of its means. */
static void make_roots(const sampler *self, bool averaged, trn_nodes roots) {
    const trn_refinement *terrain = self->terrain;
    trn_step step = {terrain->rule, trn_hash(terrain->key, 0), (float)terrain->root_amplitude, terrain->root_filter,
                     self->work->spare};
    if (self->level < 0) {
        const double spread = terrain->deviation * 1.5 * sqrt(3); /* interpolation keeps two thirds */
        step.rule = TRN_RULE_MIDPOINT;
        step.amplitude = (float)(averaged ? ldexp(spread, self->level) : spread);
    }
    TRN_DISPATCH(trn_make_roots)(&step, (float)(self->level < 0 ? terrain->mean : terrain->root_mean), roots);
    if (terrain->corners && self->level >= 0)
        set_corners(terrain->corners, roots);
}

/* Makes the nodes of `level` that `wanted` names, and returns the first. */
static float *make_nodes(const sampler *self, bool averaged, int level, trn_nodes wanted) {
    const trn_refinement *terrain = self->terrain;
    float *memory = self->work->levels[(self->level - level) & 1];
    if (level <= 0) {
        wanted.heights = memory;
        make_roots(self, averaged, wanted);
        return memory;
    }
    const int margin = trn_rule_margin(terrain->rule), odd_x = (int)(wanted.x & 1), odd_y = (int)(wanted.y & 1);
    trn_nodes parents = {NULL, (wanted.x - odd_x) / 2, (wanted.y - odd_y) / 2, (wanted.width + odd_x + 1) / 2,
                         (wanted.height + odd_y + 1) / 2};
    const trn_nodes around = {NULL, parents.x - margin, parents.y - margin, parents.width + 2 * margin,
                              parents.height + 2 * margin};
    parents.heights = make_nodes(self, averaged, level - 1, around) + (ptrdiff_t)margin * (TRN_NODE_STRIDE + 1);
    double amplitude = terrain->amplitude;
    for (int i = 1; i < level; i++)
        amplitude *= terrain->ratio;
    const trn_step step = {terrain->rule, trn_hash(terrain->key, level), (float)amplitude, terrain->filter,
                           self->work->spare};
    TRN_DISPATCH(trn_refine)(&step, parents, memory);
    return memory + (ptrdiff_t)odd_y * TRN_NODE_STRIDE + odd_x;
}

/* `part` moves the point from the cell's centre, in cells. */
static trn_point place_of(const sampler *self, const trn_view *view, int x, int y, trn_point part) {
    const double column = view->first_column + x + part.x;
    const trn_point row = in_lattice(view->rows[y], self->spacing);
    return (trn_point){column * self->across.x + (row.x + part.y * self->down.x - self->origin.x),
                       column * self->across.y + (row.y + part.y * self->down.y - self->origin.y)};
}

typedef struct {
    int node;
    float share;
} spot;

/* Shares are rounded, so that a cell on a node takes its exact height whatever rounding its place has met. */
static spot spot_at(double place, int64_t first) {
    const double whole = floor(place);
    const int64_t steps = TRN_MAX(((int64_t)whole - first) * 4096 + (int64_t)((place - whole) * 4096 + 0.5), 0);
    return (spot){(int)(steps >> 12), (float)(steps & 4095) / 4096};
}

static void sample_rotated(const sampler *self, const trn_view *view, trn_nodes nodes, trn_point part, float weight,
                           bool adding) {
    for (int y = 0; y < view->height; y++)
        for (int x = 0; x < view->width; x++) {
            const trn_point place = place_of(self, view, x, y, part);
            const spot column = spot_at(place.x, nodes.x), row = spot_at(place.y, nodes.y);
            const float *near = nodes.heights + (ptrdiff_t)row.node * TRN_NODE_STRIDE + column.node;
            const float left = near[0] + (near[TRN_NODE_STRIDE] - near[0]) * row.share;
            const float right = near[1] + (near[TRN_NODE_STRIDE + 1] - near[1]) * row.share;
            float *cell = view->cells + y * view->stride + x;
            *cell = (left + (right - left) * column.share) * weight + (adding ? *cell : 0);
        }
}

static void sample_rows(const sampler *self, const trn_view *view, trn_nodes nodes, trn_point part, float weight,
                        bool adding) {
    int32_t columns[TRN_VIEW_WIDTH + TRN_MAX_LANES];
    float shares[TRN_VIEW_WIDTH + TRN_MAX_LANES];
    const int first = spot_at(place_of(self, view, 0, 0, part).x, nodes.x).node;
    bool on_nodes = weight == 1;
    for (int x = 0; x < view->width + TRN_MAX_LANES; x++) {
        const spot column = spot_at(place_of(self, view, TRN_MIN(x, view->width - 1), 0, part).x, nodes.x);
        columns[x] = column.node;
        shares[x] = column.share;
        on_nodes &= x >= view->width || (column.share == 0 && column.node == first + x);
    }
    const trn_row_sampling points = {columns, shares, view->width, nodes.width, weight, adding, self->work->spare};
    for (int y = 0; y < view->height; y++) {
        const spot row = spot_at(place_of(self, view, 0, y, part).y, nodes.y);
        const float *upper = nodes.heights + (ptrdiff_t)row.node * TRN_NODE_STRIDE;
        float *out = view->cells + y * view->stride;
        if (on_nodes && row.share == 0)
            memcpy(out, upper + first, (size_t)view->width * sizeof *out);
        else
            TRN_DISPATCH(trn_sample_nodes)(&points, upper, row.share, out);
    }
}

/* An overview's cell is the mean of its four quarters. */
static trn_point part_of(const trn_view *view, int quarter) {
    return view->averaged ? (trn_point){quarter & 1 ? 0.25 : -0.25, quarter & 2 ? 0.25 : -0.25} : (trn_point){0, 0};
}

static void sample(const sampler *self, const trn_view *view) {
    const int parts = view->averaged ? 4 : 1;
    trn_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < 4 * parts; i++) {
        const trn_point place =
            place_of(self, view, i & 1 ? view->width - 1 : 0, i & 2 ? view->height - 1 : 0, part_of(view, i / 4));
        low = (trn_point){fmin(low.x, floor(place.x)), fmin(low.y, floor(place.y))};
        high = (trn_point){fmax(high.x, floor(place.x)), fmax(high.y, floor(place.y))};
    }
    const double width = high.x - low.x + 3, height = high.y - low.y + 3;
    if (width > TRN_NODE_COLUMNS || height > TRN_NODE_ROWS) {
        trn_view halves[2];
        const bool sideways = view->rotated ? view->width > view->height : width > TRN_NODE_COLUMNS;
        trn_view_split(view, sideways, halves);
        sample(self, &halves[0]);
        sample(self, &halves[1]);
        return;
    }
    trn_nodes nodes = {NULL, (int64_t)low.x, (int64_t)low.y, (int)width, (int)height};
    nodes.heights = make_nodes(self, view->averaged, self->level, nodes);
    for (int i = 0; i < parts; i++)
        (view->rotated ? sample_rotated : sample_rows)(self, view, nodes, part_of(view, i), 1.0F / (float)parts, i > 0);
}

void trn_draw_refined(const trn_view *view, const void *subject, void *work) {
    const trn_refinement *terrain = subject;
    const int shown = level_for(terrain->extent, view->across, view->down, view->averaged ? 0.5 : 1);
    sampler self = {terrain, work, TRN_MIN(shown, trn_iterations_for(terrain, view))};
    self.spacing = (trn_spacing){ldexp(terrain->extent.x, -self.level), ldexp(terrain->extent.y, -self.level)};
    self.across = in_lattice(view->across, self.spacing);
    self.down = in_lattice(view->down, self.spacing);
    self.origin = in_lattice(
        (trn_point){(view->full_across.x + view->full_down.x) / 2, (view->full_across.y + view->full_down.y) / 2},
        self.spacing);
    sample(&self, view);
}
