#include "corridor.h"

#include <stdlib.h>

/* Enough of the fine side to tell which way its rivers run. */
enum { SIDE = TRN_QUILT_SIDE, FINE_STEPS = 48, MOST_STEPS = 512, RUN = 16 };

typedef struct trn_corridor_tile tile;

/* Flags the tiles within reach of the seam. Stitches come in rows, so most repeat the window of the one before. */
static void flag_tiles(const trn_corridor *self, bool *flags) {
    enum { ROUND = 8 };
    trn_window last = {0};
    for (size_t i = 0; i < self->seam->count; i++) {
        const trn_stitch stitch = self->seam->stitches[i];
        const trn_window cells = {stitch.x / ROUND * ROUND, stitch.y / ROUND * ROUND, ROUND, ROUND};
        if (last.width && cells.x == last.x && cells.y == last.y)
            continue;
        const trn_spacing cell = trn_grid_spacing(self->grid, stitch.y);
        const int steps = (int)TRN_CLAMP(self->reach / fmin(cell.x, cell.y) + 1, FINE_STEPS, MOST_STEPS);
        trn_flag_tiles(&self->tiling, trn_around(last = cells, steps, self->tiling.window), flags);
    }
}

static void describe_tile(const trn_corridor *self, int64_t index) {
    tile *made = &self->tiles[self->numbers[index]];
    const int64_t columns = self->tiling.columns, rows = self->tiling.count / columns;
    made->cells = trn_piece(&self->tiling, index);
    made->spacing = trn_grid_spacing(self->grid, made->cells.y + made->cells.height / 2);
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++) {
            const int64_t row = index / columns + y - 1, column = index % columns + x - 1;
            const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
            made->around[y][x] = inside ? self->numbers[row * columns + column] : 0;
        }
}

trn_status trn_corridor_plan(trn_corridor *corridor, const trn_grid *grid, const trn_seam *seam, double reach,
                             trn_context *context) {
    *corridor = (trn_corridor){grid, seam, reach, trn_cut(trn_whole(grid), SIDE, SIDE), .tile_count = 1};
    const size_t count = (size_t)corridor->tiling.count;
    bool *flags = calloc(count, sizeof *flags);
    corridor->numbers = calloc(count, sizeof *corridor->numbers);
    if (flags && corridor->numbers) {
        flag_tiles(corridor, flags);
        for (size_t i = 0; i < count; i++)
            corridor->numbers[i] = flags[i] ? (uint32_t)corridor->tile_count++ : 0;
        corridor->tiles = calloc(corridor->tile_count, sizeof *corridor->tiles);
    }
    free(flags);
    if (!corridor->numbers || !corridor->tiles)
        return trn_out_of_memory(context);
    for (size_t i = 0; i < count; i++)
        if (corridor->numbers[i])
            describe_tile(corridor, (int64_t)i);
    return TRN_OK;
}

/* Reads runs of tiles that lie side by side. `sides` is set for every cell that has a height. */
static trn_status read_tiles(trn_corridor *self, trn_corridor_source *source, void *data, float *buffer,
                             trn_context *context) {
    for (size_t first = 1, end; first < self->tile_count; first = end) {
        trn_window run = self->tiles[first].cells;
        for (end = first + 1; end < self->tile_count && end - first < RUN && self->tiles[end].around[1][0]; end++)
            run.width += self->tiles[end].cells.width;
        const trn_raster heights = trn_packed(buffer, run), fine = trn_packed(buffer + trn_cell_count(run), run);
        TRN_TRY(source(data, heights, fine, context));
        for (size_t number = first; number < end; number++) {
            const trn_window cells = self->tiles[number].cells;
            for (int y = 0; y < cells.height; y++) {
                const size_t start = number * TRN_QUILT_CELLS + (size_t)y * SIDE;
                const float *row = trn_cell(heights, cells.x, cells.y + y),
                            *marks = trn_cell(fine, cells.x, cells.y + y);
                memcpy(self->heights + start, row, (size_t)cells.width * sizeof *row);
                for (int x = 0; x < cells.width; x++)
                    self->sides[start + (size_t)x] = !isfinite(row[x]) ? TRN_BEYOND
                                                     : isnan(marks[x]) ? TRN_COARSE_SIDE
                                                                       : TRN_FINE_SIDE;
            }
        }
    }
    return TRN_OK;
}

typedef struct {
    int16_t x, y;
} way; /* from a stitch; never shorter than that from the nearest */

static bool is_within_reach(const trn_corridor *self, uint32_t cell, way from, int steps) {
    if (self->sides[cell] != TRN_COARSE_SIDE)
        return self->sides[cell] == TRN_FINE_SIDE && steps <= FINE_STEPS;
    const trn_spacing spacing = self->tiles[cell / TRN_QUILT_CELLS].spacing;
    const double x = from.x * spacing.x, y = from.y * spacing.y;
    return steps <= MOST_STEPS && x * x + y * y <= self->reach * self->reach;
}

/* Spreads breadth first from the seam, and drops the cells that it does not reach. */
static void trim(trn_corridor *self, uint32_t *queue, way *ways) {
    size_t count = 0;
    for (size_t i = 0; i < self->seam->count; i++) {
        const uint32_t cell = trn_corridor_at(self, self->seam->stitches[i].x, self->seam->stitches[i].y);
        if (!self->steps[cell])
            queue[count++] = cell;
        self->steps[cell] = 1;
        ways[cell] = (way){0, 0};
    }
    for (size_t next = 0; next < count; next++) {
        const way here = ways[queue[next]];
        for (int turn = 0; turn < TRN_NEIGHBOURS; turn++) {
            const int d = trn_sides_first(turn);
            const uint32_t cell = trn_corridor_step(self, queue[next], d);
            if (self->steps[cell])
                continue;
            const way there = {(int16_t)(here.x + trn_step_x[d]), (int16_t)(here.y + trn_step_y[d])};
            const int steps = TRN_MAX(abs(there.x), abs(there.y));
            if (!is_within_reach(self, cell, there, steps))
                continue;
            self->steps[cell] = (uint8_t)TRN_CLAMP(steps, 1, 255);
            ways[cell] = there;
            queue[count++] = cell;
        }
    }
    for (size_t cell = 0; cell < trn_corridor_cells(self); cell++)
        self->sides[cell] = self->steps[cell] ? self->sides[cell] : TRN_BEYOND;
}

trn_status trn_corridor_load(trn_corridor *corridor, trn_corridor_source *source, void *data, trn_context *context) {
    const size_t cells = trn_corridor_cells(corridor);
    if (cells > UINT32_MAX)
        return trn_fail(context, TRN_BAD_REQUEST, "the seams are too long to drain; give --keep-ponds");
    corridor->heights = calloc(cells, sizeof *corridor->heights);
    corridor->sides = calloc(cells, 1);
    corridor->steps = calloc(cells, 1);
    float *buffer = malloc(sizeof(float) * 2 * RUN * TRN_QUILT_CELLS);
    uint32_t *queue = malloc(cells * sizeof *queue);
    way *ways = malloc(cells * sizeof *ways);
    const bool ready = corridor->heights && corridor->sides && corridor->steps && buffer && queue && ways;
    const trn_status status = ready ? read_tiles(corridor, source, data, buffer, context) : trn_out_of_memory(context);
    if (status == TRN_OK)
        trim(corridor, queue, ways);
    free(buffer);
    free(queue);
    free(ways);
    return status;
}

void trn_corridor_close(trn_corridor *corridor) {
    free(corridor->numbers);
    free(corridor->tiles);
    free(corridor->heights);
    free(corridor->sides);
    free(corridor->steps);
    *corridor = (trn_corridor){0};
}
