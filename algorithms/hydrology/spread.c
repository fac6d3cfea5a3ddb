#include "spread.h"

#include "heap.h"

#include <stdatomic.h>
#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))

enum { ASLEEP, WOKEN, UNSEEN };

typedef struct {
    int plane;      /* of the costs */
    float gradient; /* if that is TRN_LEVEL */
    atomic_uchar *states;
    int64_t *listed;
} spread;

enum { HEAP_ROOM = 2 * TRN_BLOCK_CELLS };

typedef struct {
    uint64_t entries[HEAP_ROOM];
    trn_lengths lengths[TRN_BLOCK + 2];
} workspace;

void trn_plan_spread(const trn_grid *grid, trn_sheet_plan *plan) {
    plan->work_bytes = TRN_MAX(plan->work_bytes, sizeof(workspace));
    plan->other_bytes = fmax(plan->other_bytes, trn_block_count(grid) * (1 + sizeof(int64_t)));
}

/* One block's view, from its top-left cell. */
typedef struct {
    float *costs;
    const float *heights, *levels;
    const uint16_t *drags;
    const trn_lengths *lengths;
    ptrdiff_t stride;
    float gradient;
    trn_heap heap;
} front;

/* The cost of the cell `at`, in row y, by way of its neighbour in direction d. NaN or infinity if there is no way. */
INLINE float cost_via(const front *self, bool flats, ptrdiff_t at, int y, int d) {
    const ptrdiff_t via = at + trn_step(d, self->stride);
    if (flats)
        return self->levels[via] == self->levels[at]
                   ? trn_risen(self->costs[via], trn_drag_of(self->drags[at]) * self->lengths[y].to[d])
                   : INFINITY;
    const float level = trn_risen(self->costs[via], self->gradient * self->lengths[y].to[d]);
    return self->heights[at] > level ? self->heights[at] : level;
}

INLINE uint32_t item_of(int x, int y) {
    return (uint32_t)(y * TRN_BLOCK + x);
}

INLINE bool is_current(const front *self, uint64_t entry) {
    const uint32_t item = (uint32_t)entry;
    return trn_entry_key(entry) == self->costs[item / TRN_BLOCK * self->stride + item % TRN_BLOCK];
}

/* A cell has one current entry at most, so this frees half of the heap or more. */
static void drop_stale_entries(front *self) {
    const size_t count = self->heap.count;
    self->heap.count = 0;
    for (size_t i = 0; i < count; i++)
        if (is_current(self, self->heap.entries[i]))
            trn_heap_raise(self->heap.entries, self->heap.count++, self->heap.entries[i]);
}

INLINE void pull(front *self, bool flats, int x, int y, bool unseen) {
    const ptrdiff_t at = y * self->stride + x;
    float least = self->costs[at];
    for (int d = 0; d < TRN_NEIGHBOURS; d++) {
        const float cost = cost_via(self, flats, at, y, d);
        least = cost < least ? cost : least;
    }
    if (least < self->costs[at] || (unseen && least < INFINITY)) {
        self->costs[at] = least;
        trn_heap_push(&self->heap, least, item_of(x, y));
    }
}

/* The first visit starts from every cell beside a way out; later ones only from what changed around the block. */
INLINE void seed(front *self, bool flats, trn_window cells, bool unseen) {
    for (int y = 0; y < cells.height; y++)
        for (int x = 0; x < cells.width; x++) {
            const bool on_rim = y == 0 || y == cells.height - 1 || x == 0 || x == cells.width - 1;
            const ptrdiff_t at = y * self->stride + x;
            if (!on_rim && !unseen)
                x = cells.width - 2;
            else if (flats ? self->drags[at] != 0 : on_rim || self->costs[at] < INFINITY)
                pull(self, flats, x, y, unseen);
        }
}

INLINE void settle(front *self, bool flats, const trn_block *block, atomic_uchar *states) {
    const int width = block->cells.width, height = block->cells.height;
    while (self->heap.count) {
        if (self->heap.count > HEAP_ROOM - TRN_NEIGHBOURS)
            drop_stale_entries(self);
        const uint64_t entry = trn_heap_pop(&self->heap);
        if (!is_current(self, entry))
            continue;
        const int from_x = (int)((uint32_t)entry % TRN_BLOCK), from_y = (int)((uint32_t)entry / TRN_BLOCK);
        const ptrdiff_t from = from_y * self->stride + from_x;
        unsigned dearer = 0;
        for (int d = 0; d < TRN_NEIGHBOURS; d++)
            dearer |= (unsigned)(self->costs[from + trn_step(d, self->stride)] > self->costs[from]) << d;
        for (; dearer; dearer &= dearer - 1) {
            const int d = __builtin_ctz(dearer), x = from_x + trn_step_x[d], y = from_y + trn_step_y[d];
            const ptrdiff_t at = y * self->stride + x;
            const float cost = cost_via(self, flats, at, y, d ^ 4);
            if (!(cost < self->costs[at]))
                continue;
            if (x >= 0 && x < width && y >= 0 && y < height) {
                self->costs[at] = cost;
                trn_heap_push(&self->heap, cost, item_of(x, y));
            } else {
                const int64_t rows = (y >= height) - (y < 0), columns = (x >= width) - (x < 0);
                states[block->index + rows * block->sheet->blocks.columns + columns] |= WOKEN;
            }
        }
    }
}

static void spread_block(const trn_block *block, void *data) {
    const spread *self = data;
    workspace *work = block->work;
    const bool unseen = atomic_exchange(&self->states[block->index], ASLEEP) & UNSEEN;
    for (int y = -1; y <= block->cells.height; y++)
        work->lengths[y + 1] = trn_lengths_at(&block->sheet->job->grid, block->cells.y + y);
    front view = {trn_block_row(block, self->plane, 0),
                  trn_block_row(block, TRN_HEIGHT, 0),
                  trn_block_row(block, TRN_LEVEL, 0),
                  trn_block_row(block, TRN_DRAG, 0),
                  work->lengths + 1,
                  block->sheet->stride,
                  self->gradient,
                  {work->entries}};
    if (self->plane == TRN_DISTANCE) {
        seed(&view, true, block->cells, unseen);
        settle(&view, true, block, self->states);
    } else {
        seed(&view, false, block->cells, unseen);
        settle(&view, false, block, self->states);
    }
}

/* Lists the waking blocks of a band. Those of one colour, of four, are never neighbours. Colour -1 is any. */
static int64_t list_awake(const trn_sheet *sheet, const spread *self, int64_t band, int colour) {
    const trn_window rows = trn_piece(&sheet->bands, band);
    const int64_t columns = sheet->blocks.columns;
    int64_t count = 0;
    for (int64_t row = rows.y / TRN_BLOCK; row * TRN_BLOCK < rows.y + rows.height; row++)
        for (int64_t column = 0; column < columns; column++)
            if (self->states[row * columns + column] && (colour < 0 || colour == row % 2 * 2 + column % 2))
                self->listed[count++] = row * columns + column;
    return count;
}

static trn_status spread_band(trn_sheet *sheet, spread *self, int64_t band, unsigned reads, double *share_left) {
    TRN_TRY(trn_sheet_hold(sheet, band, reads));
    for (int colour = 0; list_awake(sheet, self, band, -1); colour = (colour + 1) % 4) {
        const int64_t count = list_awake(sheet, self, band, colour), batch = 32 * (int64_t)sheet->threads;
        for (int64_t first = 0; first < count; first += batch) {
            const int64_t taken = TRN_MIN(batch, count - first);
            trn_sheet_visit(sheet, self->listed + first, taken, &(trn_pass){spread_block}, self);
            const double share = *share_left * 0.7 * (double)taken / (double)sheet->blocks.count;
            *share_left -= share;
            TRN_TRY(trn_sheet_advance(sheet, share));
        }
    }
    return trn_sheet_keep(sheet, TRN_BIT(self->plane));
}

static trn_status sweep_bands(trn_sheet *sheet, spread *self, unsigned reads, double share) {
    for (int64_t block = 0; block < sheet->blocks.count; block++)
        atomic_init(&self->states[block], UNSEEN);
    for (bool busy = true, upwards = false; busy; upwards = !upwards) {
        busy = false;
        for (int64_t i = 0; i < sheet->bands.count; i++) {
            const int64_t band = upwards ? sheet->bands.count - 1 - i : i;
            if (list_awake(sheet, self, band, -1)) {
                TRN_TRY(spread_band(sheet, self, band, reads, &share));
                busy = true;
            }
        }
    }
    return trn_sheet_advance(sheet, share);
}

static trn_status run(trn_sheet *sheet, spread self, unsigned reads, double share) {
    self.states = malloc((size_t)sheet->blocks.count * sizeof *self.states);
    self.listed = malloc((size_t)sheet->blocks.count * sizeof *self.listed);
    const trn_status status =
        self.states && self.listed ? sweep_bands(sheet, &self, reads, share) : trn_out_of_memory(sheet->context);
    free(self.states);
    free(self.listed);
    return status;
}

trn_status trn_spread_over_flats(trn_sheet *sheet, double share) {
    return run(sheet, (spread){TRN_DISTANCE}, TRN_BIT(TRN_DISTANCE) | TRN_BIT(TRN_LEVEL) | TRN_BIT(TRN_DRAG), share);
}

static void flood_block(const trn_block *block, void *data) {
    (void)data;
    for (int y = 0; y < block->cells.height; y++) {
        const float *heights = trn_block_row(block, TRN_HEIGHT, y);
        float *levels = trn_block_row(block, TRN_LEVEL, y);
        for (int x = 0; x < block->cells.width; x++)
            levels[x] = isnan(heights[x]) || trn_on_margin(heights + x, block->sheet->stride) ? heights[x] : INFINITY;
    }
}

trn_status trn_spread_gradient(trn_sheet *sheet, float gradient, double share) {
    const trn_pass flood = {flood_block, TRN_BIT(TRN_HEIGHT), TRN_BIT(TRN_LEVEL), .share = 0.05 * share};
    TRN_TRY(trn_sheet_pass(sheet, &flood, NULL));
    return run(sheet, (spread){TRN_LEVEL, gradient}, TRN_BIT(TRN_HEIGHT) | TRN_BIT(TRN_LEVEL), 0.95 * share);
}
