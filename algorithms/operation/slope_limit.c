/* The limiting slope. The highest surface under the ground that keeps to a slope is the lower envelope of cones
 * standing on every cell, and the lowest one over it is the mirror image. Their mean keeps to the slope too, and
 * fills hollows about as much as it cuts crests. Terrain with a sea is only cut, which keeps it draining.
 *
 * A cone matters only until it has climbed the span of the heights, which bounds the halo. Heights are whole
 * numbers while cones spread, so a cell's result cannot depend on the window. */
#include "slope_limit.h"

#include "generator.h"
#include "lattice.h"
#include "parallel.h"
#include "portable_math.h"
#include "recipe_parts.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>

enum { WIDEST_HALO = 2048, HEIGHT_BITS = 29 };

/* What a cone climbs in one step from a row's cell: along the row, and to the row above. */
typedef struct {
    int32_t along, up, diagonal;
} climb;

typedef struct {
    trn_grid grid;
    trn_height_span span;
    double unit;     /* of the whole numbers, in metres */
    double gradient; /* in units to a metre */
    trn_window held;
    climb *climbs;
    int32_t *planes[2]; /* the ground, and the ground upside down */
} limiter;

/* Limits in eight directions allow a steeper slope between two of them, so they are tightened by that much. */
static climb climb_at(const limiter *self, int row) {
    const trn_spacing cell = trn_grid_spacing(&self->grid, row);
    const double diagonal = sqrt(cell.x * cell.x + cell.y * cell.y), most = 1 << HEIGHT_BITS;
    const double gradient = self->gradient * sqrt((1 + fmin(cell.x, cell.y) / diagonal) / 2);
    return (climb){(int32_t)fmin(cell.x * gradient, most), (int32_t)fmin(cell.y * gradient, most),
                   (int32_t)fmin(diagonal * gradient, most)};
}

static int32_t in_units(const limiter *self, float height) {
    return (int32_t)((TRN_CLAMP(height, self->span.low, self->span.high) - self->span.low) / self->unit);
}

/* Sets the cells whose cones can reach `window`. Returns false if they are too many. */
static bool find_halo(limiter *self, trn_window window) {
    const double rise = (self->span.high - self->span.low) / self->unit;
    int rows[2] = {0, 0};
    for (int side = 0; side < 2; side++)
        for (double climbed = 0; climbed < rise; rows[side]++) {
            if (rows[side] == WIDEST_HALO)
                return false;
            climbed += climb_at(self, side ? window.y + window.height + rows[1] : window.y - rows[0]).up;
        }
    const int top = window.y - rows[0], height = window.height + rows[0] + rows[1];
    int32_t least = INT32_MAX;
    for (int y = top; y < top + height; y++)
        least = TRN_MIN(least, climb_at(self, y).along);
    if (rise > (double)least * WIDEST_HALO)
        return false;
    const int columns = (int)ceil(rise / TRN_MAX(least, 1));
    self->held = (trn_window){window.x - columns, top, window.width + 2 * columns, height};
    return true;
}

static void spread_from_row(int32_t *restrict row, const int32_t *restrict from, int width, climb step) {
    for (int x = 0; x < width; x++)
        row[x] = TRN_MIN(row[x], from[x] + step.up);
    for (int x = 1; x < width; x++)
        row[x] = TRN_MIN(row[x], from[x - 1] + step.diagonal);
    for (int x = 1; x < width; x++)
        row[x - 1] = TRN_MIN(row[x - 1], from[x] + step.diagonal);
}

/* The two sweeps of a chamfer distance transform (Borgefors 1986). */
static void spread_cones(void *data, int64_t plane, int worker) {
    (void)worker;
    const limiter *self = data;
    const int width = self->held.width, height = self->held.height;
    for (ptrdiff_t y = 0; y < height; y++) {
        int32_t *row = self->planes[plane] + y * width;
        if (y > 0)
            spread_from_row(row, row - width, width, self->climbs[y]);
        for (int32_t x = 1, last = row[0], along = self->climbs[y].along; x < width; x++)
            row[x] = last = TRN_MIN(row[x], last + along);
    }
    for (ptrdiff_t y = height - 1; y >= 0; y--) {
        int32_t *row = self->planes[plane] + y * width;
        if (y < height - 1)
            spread_from_row(row, row + width, width, self->climbs[y + 1]);
        for (int32_t x = width - 2, last = row[width - 1], along = self->climbs[y].along; x >= 0; x--)
            row[x] = last = TRN_MIN(row[x], last + along);
    }
}

/* `ground` holds the heights of the held cells. The last plane takes its memory. */
static void limit(limiter *self, int planes, trn_raster ground, trn_raster out, trn_context *context) {
    const trn_window window = out.window;
    const int64_t count = trn_cell_count(self->held);
    for (int y = window.y; y < window.y + window.height; y++)
        memcpy(trn_cell(out, window.x, y), trn_cell(ground, window.x, y), (size_t)window.width * sizeof(float));
    for (int y = 0; y < self->held.height; y++)
        self->climbs[y] = climb_at(self, self->held.y + y);
    for (int64_t i = 0; i < count; i++) {
        const int32_t height = in_units(self, ground.cells[i]);
        memcpy(&self->planes[planes - 1][i], &(int32_t){-height}, sizeof height);
        memcpy(&self->planes[0][i], &height, sizeof height);
    }
    trn_parallel_for(trn_threads_for(context, (double)count * planes), planes, spread_cones, self);
    for (int y = window.y; y < window.y + window.height; y++) {
        float *row = trn_cell(out, window.x, y);
        const ptrdiff_t first = trn_cell(ground, window.x, y) - ground.cells;
        for (int x = 0; x < window.width; x++) {
            const double cut = self->planes[0][first + x];
            const double eased = planes == 1 ? cut : (cut - self->planes[1][first + x]) / 2;
            row[x] = (float)(row[x] + (eased - in_units(self, row[x])) * self->unit);
        }
    }
}

trn_status trn_make_gentle(const trn_job *job, double degrees, trn_raster out, trn_context *context) {
    /* The halo must not overflow an int at the far edges of the largest rasters. */
    const int right = out.window.x > INT32_MAX - (1 << 16) ? 1 << 16 : 0;
    const int down = out.window.y > INT32_MAX - (1 << 16) ? 1 << 16 : 0;
    trn_job moved = *job;
    moved.grid = trn_grid_shifted(&job->grid, right, down);
    out.window.x -= right, out.window.y -= down;

    limiter self = {moved.grid, trn_height_span_of(job)};
    if (self.grid.ground == TRN_GROUND_MEASURED) /* generators take it for a plane */
        self.grid.ground = TRN_GROUND_PLANE;
    const double rise = self.span.high - self.span.low, angle = degrees * TRN_PI / 180;
    if (!isfinite(rise))
        return trn_fail(context, TRN_BAD_REQUEST, "max-slope cannot ease ground that climbs for ever; lower its slope");
    int exponent;
    frexp(fmax(rise, 1e-3), &exponent);
    self.unit = ldexp(1, exponent - HEIGHT_BITS);
    self.gradient = trn_sin(angle) / trn_cos(angle) / self.unit;
    if (!find_halo(&self, out.window))
        return trn_fail(context, TRN_BAD_REQUEST,
                        "at max-slope=%s, heights that span %s m reach past the limit of %d cells; give a steeper "
                        "slope, larger cells or less relief",
                        trn_real_text(degrees).chars, trn_rounded_text(rise, 4).chars, WIDEST_HALO);

    const int planes = job->recipe->operation->algorithm->generator->has_sea ? 1 : 2;
    const size_t count = (size_t)trn_cell_count(self.held);
    const size_t bytes = (size_t)planes * count * sizeof(int32_t) + (size_t)self.held.height * sizeof(climb);
    if (bytes > trn_memory_budget(context))
        return trn_fail(context, TRN_NO_MEMORY, "max-slope=%s needs %zu MiB to work in; raise max-memory",
                        trn_real_text(degrees).chars, (bytes >> 20) + 1);
    int32_t *memory = malloc(bytes);
    if (!memory)
        return trn_out_of_memory(context);
    self.planes[0] = memory;
    self.planes[1] = memory + count;
    self.climbs = (climb *)(memory + (size_t)planes * count);
    const trn_raster ground = trn_packed((float *)self.planes[planes - 1], self.held);
    const trn_status status = trn_make_heights(&moved, ground, context);
    if (status == TRN_OK)
        limit(&self, planes, ground, out, context);
    free(memory);
    return status;
}
