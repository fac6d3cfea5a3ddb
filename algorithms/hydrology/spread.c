#include "spread.h"

#include "spread_kernel.h"

#include <float.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { ASLEEP, WOKEN, UNSEEN };

typedef struct {
    int plane;      /* of the costs */
    float gradient; /* if that is TRN_LEVEL */
    atomic_uchar *states;
    int64_t *listed;
} spread;

void trn_plan_spread(const trn_grid *grid, trn_sheet_plan *plan) {
    plan->other_bytes = fmax(plan->other_bytes, trn_block_count(grid) * (1 + sizeof(int64_t)));
}

static void spread_block(const trn_block *block, void *data) {
    const spread *self = data;
    const trn_tiling *blocks = &block->sheet->blocks;
    const bool unseen = atomic_exchange(&self->states[block->index], ASLEEP) & UNSEEN;
    const unsigned touched = TRN_DISPATCH(trn_relax_block)(block, self->gradient, unseen);
    for (int d = 0; d < TRN_NEIGHBOURS; d++) {
        const int64_t column = block->index % blocks->columns + trn_step_x[d],
                      index = block->index + trn_step(d, blocks->columns);
        if (touched >> d & 1 && column >= 0 && column < blocks->columns && index >= 0 && index < blocks->count)
            self->states[index] |= WOKEN;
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
    return run(sheet, (spread){TRN_LEVEL, TRN_MAX(gradient, FLT_MIN)}, TRN_BIT(TRN_HEIGHT) | TRN_BIT(TRN_LEVEL),
               0.95 * share);
}
