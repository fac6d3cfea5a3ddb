/* A grid takes its heights from the coarsest level whose cells are no larger than its own, so any cell size
 * shows the same landscape. Interpolation alone would dam narrow valleys. But give each cell the lowest of the
 * level's cells inside it: that one's receiver is lower still, and lies in a neighbouring cell, so the result
 * drains. It is then moved towards the interpolated surface wherever that does no harm. */
#include "projection.h"

#include "portable_math.h"
#include "window.h"

#include <stdlib.h>

/* More oblong cells than this would each cover too many of the level's. */
static const double most_oblong = 16;

static double length(trn_point step) {
    return sqrt(step.x * step.x + step.y * step.y);
}

/* Feet and degrees leave rounding in what should be a whole number of cells. */
static trn_point in_cells(trn_point step, double cell) {
    const double x = step.x / cell, y = -step.y / cell;
    return (trn_point){fabs(fabs(x) - 1) < 1e-12 ? round(x) : x, fabs(fabs(y) - 1) < 1e-12 ? round(y) : y};
}

trn_projection trn_projection_for(const trn_grid *grid, bool averaged) {
    const trn_point across = trn_plane_column_step(grid);
    trn_point down = {grid->transform[2] * grid->unit, grid->transform[5] * grid->unit};
    if (grid->ground == TRN_GROUND_GEOGRAPHIC) /* rows are closest at the equator */
        down.y *= grid->semi_major * (1 - grid->eccentricity * grid->eccentricity);
    const double longer = fmax(length(across), length(down));
    double finest = fmax(fabs(across.x * down.y - across.y * down.x) / longer, longer / most_oblong);
    /* Across a rotated cell a diagonal step must not skip one. An overview takes the mean of about four cells. */
    finest *= averaged ? 0.65 : trn_grid_is_rotated(grid) ? 0.7 : 1 + 1e-13;
    int level;
    frexp(finest / trn_level_cell(0), &level);
    level = TRN_MAX(level - 1, TRN_FINEST_LEVEL);
    const double cell = trn_level_cell(level);
    return (trn_projection){grid, trn_grid_anchor(grid), averaged, level, in_cells(across, cell), in_cells(down, cell)};
}

/* Where a column's and a row's point lie, counted in the level's cells; a cell's centre is at 0.5. */
static trn_point column_point(const trn_projection *self, double column) {
    return (trn_point){(self->anchor.column + column) * self->across.x,
                       (self->anchor.column + column) * self->across.y};
}

static trn_point row_point(const trn_projection *self, double row) {
    if (self->grid->ground != TRN_GROUND_GEOGRAPHIC)
        return (trn_point){(self->anchor.row + row) * self->down.x, (self->anchor.row + row) * self->down.y};
    /* The plane runs to infinity at a pole, so past 85 degrees rows keep the spacing that they have there. */
    const double limit = 85 * TRN_PI / 180 / fabs(self->grid->transform[5] * self->grid->unit);
    const double place = self->anchor.row + row, within = TRN_CLAMP(place, -limit, limit);
    const double y = trn_plane_row_at(self->grid, (trn_anchor){0, within - 0.5}, 0).point.y;
    return (trn_point){0, -y / trn_level_cell(self->level) + (place - within) * self->down.y * 11.55};
}

static trn_region with_halo(const trn_projection *self, trn_region cells) {
    const int halo = self->averaged ? 0 : TRN_SETTLING_HALO;
    return (trn_region){cells.x - halo, cells.y - halo, cells.width + 2 * halo, cells.height + 2 * halo};
}

trn_region trn_region_under(const trn_projection *projection, trn_region cells) {
    cells = with_halo(projection, cells);
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        const trn_point a = column_point(projection, (double)(cells.x + (corner % 2 ? cells.width : 0)));
        const trn_point b = row_point(projection, (double)(cells.y + (corner / 2 ? cells.height : 0)));
        left = fmin(left, a.x + b.x), right = fmax(right, a.x + b.x);
        top = fmin(top, a.y + b.y), bottom = fmax(bottom, a.y + b.y);
    }
    const int64_t x = 2 * ((int64_t)floor(left / 2) - 1), y = 2 * ((int64_t)floor(top / 2) - 1);
    return (trn_region){x, y, 2 * (int)ceil((right - (double)x) / 2 + 1), 2 * (int)ceil((bottom - (double)y) / 2 + 1)};
}

typedef struct {
    const trn_projection *projection;
    const trn_land *land;
    trn_region cells;
    ptrdiff_t stride;
    float *safe, *wanted;
} sampling;

static void catmull_rom(float t, float *weights) {
    weights[0] = ((2 - t) * t - 1) * t / 2;
    weights[2] = ((4 - 3 * t) * t + 1) * t / 2;
    weights[3] = (t - 1) * t * t / 2;
    weights[1] = 1 - weights[0] - weights[2] - weights[3];
}

static float interpolated(const trn_land *land, double x, double y) {
    const double column = floor(x - 0.5), row = floor(y - 0.5);
    const float *near = land->planes[TRN_LAND_MEAN] + trn_land_index(land, (int64_t)column - 1, (int64_t)row - 1);
    const float centre = near[land->stride + 1];
    float across[4], down[4], sums[4] = {0};
    catmull_rom((float)(x - 0.5 - column), across);
    catmull_rom((float)(y - 0.5 - row), down);
    for (ptrdiff_t j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++)
            sums[i] += (near[j * land->stride + i] - centre) * down[j];
    return centre + ((sums[0] * across[0] + sums[1] * across[1]) + (sums[2] * across[2] + sums[3] * across[3]));
}

/* The level's cells whose centres lie between two edges, from `first` up to `end`. */
typedef struct {
    int64_t first, end;
} span;

static span between(double a, double b) {
    return (span){(int64_t)ceil(TRN_MIN(a, b) - 0.5), (int64_t)ceil(TRN_MAX(a, b) - 0.5)};
}

static float lowest_in(const trn_land *land, span columns, span rows) {
    float lowest = TRN_UNREACHED;
    for (int64_t y = rows.first; y < rows.end; y++) {
        const float *heights = land->planes[TRN_LAND_HEIGHT] + trn_land_index(land, columns.first, y);
        for (int64_t x = 0; x < columns.end - columns.first; x++)
            lowest = TRN_MIN(lowest, heights[x]);
    }
    return lowest;
}

static float lowest_in_rotated(const trn_projection *self, const trn_land *land, double column, double row,
                               trn_point centre) {
    const trn_point a = self->across, d = self->down;
    const double reach_x = (fabs(a.x) + fabs(d.x)) / 2 + 0.01, reach_y = (fabs(a.y) + fabs(d.y)) / 2 + 0.01;
    const span columns = between(centre.x - reach_x, centre.x + reach_x),
               rows = between(centre.y - reach_y, centre.y + reach_y);
    const double per_area = 1 / (a.x * d.y - a.y * d.x), left = self->anchor.column + column,
                 top = self->anchor.row + row;
    float lowest = TRN_UNREACHED;
    for (int64_t y = rows.first; y < rows.end; y++)
        for (int64_t x = columns.first; x < columns.end; x++) {
            const double u = (((double)x + 0.5) * d.y - ((double)y + 0.5) * d.x) * per_area;
            const double v = (((double)y + 0.5) * a.x - ((double)x + 0.5) * a.y) * per_area;
            if (u >= left && u < left + 1 && v >= top && v < top + 1)
                lowest = TRN_MIN(lowest, land->planes[TRN_LAND_HEIGHT][trn_land_index(land, x, y)]);
        }
    return lowest;
}

static bool is_aligned(const trn_projection *self) {
    return self->across.x == 1 && self->down.y == 1 && self->across.y == 0 && self->down.x == 0 &&
           self->grid->ground != TRN_GROUND_GEOGRAPHIC && self->anchor.column == floor(self->anchor.column) &&
           self->anchor.row == floor(self->anchor.row);
}

static void sample_row(const sampling *self, ptrdiff_t index) {
    const trn_projection *projection = self->projection;
    const trn_land *land = self->land;
    const double row = (double)(self->cells.y + index);
    float *safe = self->safe + index * self->stride, *wanted = self->wanted + index * self->stride;
    if (is_aligned(projection)) {
        const ptrdiff_t from = trn_land_index(land, (int64_t)projection->anchor.column + self->cells.x,
                                              (int64_t)(projection->anchor.row + row));
        memcpy(safe, land->planes[TRN_LAND_HEIGHT] + from, (size_t)self->cells.width * sizeof *safe);
        memcpy(wanted, land->planes[TRN_LAND_MEAN] + from, (size_t)self->cells.width * sizeof *safe);
        return;
    }
    const trn_point middle = row_point(projection, row + 0.5);
    const span rows = between(row_point(projection, row).y, row_point(projection, row + 1).y);
    for (int x = 0; x < self->cells.width; x++) {
        const double column = (double)(self->cells.x + x);
        const trn_point along = column_point(projection, column + 0.5),
                        centre = {along.x + middle.x, along.y + middle.y};
        wanted[x] = interpolated(land, centre.x, centre.y);
        const float lowest =
            trn_grid_is_rotated(projection->grid)
                ? lowest_in_rotated(projection, land, column, row, centre)
                : lowest_in(land, between(column_point(projection, column).x, column_point(projection, column + 1).x),
                            rows);
        safe[x] = lowest < TRN_UNREACHED ? lowest : wanted[x];
    }
}

/* An overview need not drain, and takes the mean of its four quarters. */
static void average(const trn_projection *self, const trn_land *land, trn_region cells, float *out, ptrdiff_t stride) {
    for (int y = 0; y < cells.height; y++, out += stride) {
        const trn_point rows[2] = {row_point(self, (double)(cells.y + y) + 0.25),
                                   row_point(self, (double)(cells.y + y) + 0.75)};
        for (int x = 0; x < cells.width; x++) {
            float sum = 0;
            for (int quarter = 0; quarter < 4; quarter++) {
                const trn_point along = column_point(self, (double)(cells.x + x) + (quarter % 2 ? 0.75 : 0.25));
                sum += interpolated(land, along.x + rows[quarter / 2].x, along.y + rows[quarter / 2].y);
            }
            out[x] = sum / 4;
        }
    }
}

bool trn_project(const trn_projection *projection, const trn_land *land, trn_region cells, float *out,
                 ptrdiff_t stride) {
    if (projection->averaged) {
        average(projection, land, cells, out, stride);
        return true;
    }
    const trn_region held = with_halo(projection, cells);
    sampling work = {projection, land, held, (ptrdiff_t)trn_divide_up(held.width, TRN_MAX_LANES) * TRN_MAX_LANES};
    const size_t plane = (size_t)work.stride * (size_t)held.height + 3 * (size_t)TRN_MAX_LANES;
    float *memory = calloc(5 * plane + TRN_MAX_LANES, sizeof *memory);
    if (!memory)
        return false;
    work.safe = memory + TRN_MAX_LANES;
    work.wanted = work.safe + plane;
    for (int y = 0; y < held.height; y++)
        sample_row(&work, y);
    const trn_settling planes = {work.safe,
                                 work.wanted,
                                 work.wanted + plane,
                                 (int32_t *)(work.wanted + 2 * plane),
                                 (int32_t *)(work.wanted + 3 * plane),
                                 work.stride,
                                 held.height};
    TRN_DISPATCH(trn_settle_heights)(&planes);
    const float *result = work.safe + TRN_SETTLING_HALO * (work.stride + 1);
    for (ptrdiff_t y = 0; y < cells.height; y++)
        memcpy(out + y * stride, result + y * work.stride, (size_t)cells.width * sizeof *out);
    free(memory);
    return true;
}
