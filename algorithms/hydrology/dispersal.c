#include "dispersal.h"

#include <stdlib.h>

/* A plane of bits for the neighbours that a cell gives water to, where the distances were. */
enum { RECEIVERS = TRN_DISTANCE };

/* Cells are taken a batch at a time, so that their powers fill vectors. */
enum { BATCH = 32, DONE = 0xFF };

void trn_plan_dispersal(const trn_grid *grid, trn_sheet_plan *plan) {
    plan->cell_bytes[TRN_DISPERSED] = sizeof(double);
    plan->cell_bytes[TRN_AWAITED] = sizeof(uint8_t);
    plan->other_bytes += ((double)grid->width * sizeof(uint32_t) + sizeof(trn_lengths)) * grid->height + 4;
    plan->spills = false;
}

static void find_receivers(const trn_block *block, void *data) {
    (void)data;
    const ptrdiff_t stride = block->sheet->stride;
    for (int y = 0, width = block->cells.width; y < block->cells.height; y++) {
        const float *levels = trn_block_row(block, TRN_LEVEL, y);
        const uint8_t *directions = trn_block_row(block, TRN_DIRECTION, y);
        uint32_t *receivers = trn_block_row(block, RECEIVERS, y);
        for (int x = 0; x < width; x++) {
            uint32_t lower = 0;
            for (int d = 0; d < TRN_NEIGHBOURS; d++)
                lower |= (uint32_t)(levels[x + trn_step(d, stride)] < levels[x]) << d;
            receivers[x] = lower;
        }
        for (int x = 0; x < width; x++)
            receivers[x] = directions[x] < TRN_NEIGHBOURS ? receivers[x] | 1U << directions[x] : 0;
    }
}

static void count_donors(const trn_block *block, void *data) {
    (void)data;
    const ptrdiff_t stride = block->sheet->stride;
    for (int y = 0, width = block->cells.width; y < block->cells.height; y++) {
        const uint32_t *restrict receivers = trn_block_row(block, RECEIVERS, y);
        uint8_t *restrict awaited = trn_block_row(block, TRN_AWAITED, y);
        for (int x = 0; x < width; x++) {
            uint32_t donors = 0;
            for (int d = 0; d < TRN_NEIGHBOURS; d++) {
                const uint32_t bits = receivers[x + trn_step(d, stride)];
                donors += (bits < 256) & bits >> (d ^ 4);
            }
            awaited[x] = (uint8_t)donors;
        }
    }
}

typedef struct {
    ptrdiff_t stride, steps[TRN_NEIGHBOURS];
    const float *levels;
    const uint32_t *receivers;
    double *totals;
    uint8_t *awaited;
    trn_lengths *lengths; /* by row */
    uint32_t *ready;      /* a stack of the cells that have all their water */
    size_t count;
} flood;

static int pass_batch_on(flood *self, float exponent) {
    const int count = (int)TRN_MIN(self->count, BATCH);
    uint32_t cells[BATCH];
    float shares[BATCH][TRN_NEIGHBOURS] = {0};
    self->count -= (size_t)count;
    memcpy(cells, self->ready + self->count, (size_t)count * sizeof *cells);
    for (int i = 0; i < count; i++) {
        const trn_lengths *lengths = &self->lengths[cells[i] / (uint32_t)self->stride];
        const float *level = self->levels + cells[i];
        float steepest = 0x1p-100F;
        for (int d = 0; d < TRN_NEIGHBOURS; d++) {
            const float slope = (*level - level[self->steps[d]]) / lengths->to[d];
            shares[i][d] = slope > 0 ? slope : 0;
            steepest = TRN_MAX(steepest, shares[i][d]);
        }
        for (int d = 0; d < TRN_NEIGHBOURS; d++)
            shares[i][d] /= steepest;
    }
    TRN_DISPATCH(trn_raise_all)(shares[0], count * TRN_NEIGHBOURS, exponent);
    for (int i = 0; i < count; i++) {
        const uint32_t receivers = self->receivers[cells[i]];
        double sum = 0;
        for (int d = 0; d < TRN_NEIGHBOURS; d++)
            sum += shares[i][d] *= (float)(receivers >> d & 1);
        const double unit = receivers ? self->totals[cells[i]] / sum : 0;
        self->awaited[cells[i]] = DONE;
        for (uint32_t left = receivers; left; left &= left - 1) {
            const int d = __builtin_ctz(left);
            const uint32_t receiver = (uint32_t)(cells[i] + self->steps[d]);
            self->totals[receiver] += unit * shares[i][d];
            self->ready[self->count] = receiver;
            self->count += --self->awaited[receiver] == 0;
        }
    }
    return count;
}

static trn_status pass_all_on(trn_sheet *sheet, flood *self, float exponent, double share) {
    const trn_grid *grid = &sheet->job->grid;
    for (int d = 0; d < TRN_NEIGHBOURS; d++)
        self->steps[d] = trn_step(d, sheet->stride);
    for (int y = 0; y < grid->height; y++)
        self->lengths[y] = trn_lengths_at(grid, y);
    for (int64_t block = 0; block < sheet->blocks.count; block++) {
        const trn_window cells = trn_piece(&sheet->blocks, block);
        for (int y = cells.y; y < cells.y + cells.height; y++)
            for (ptrdiff_t at = y * sheet->stride + cells.x, end = at + cells.width; at < end; at++)
                if (self->awaited[at] == 0)
                    self->ready[self->count++] = (uint32_t)at;
        int64_t done = 0;
        while (self->count)
            done += pass_batch_on(self, exponent);
        TRN_TRY(trn_sheet_advance(sheet, share * (double)done / (double)trn_cell_count(trn_whole(grid))));
    }
    return TRN_OK;
}

trn_status trn_disperse(trn_sheet *sheet, float exponent, double share) {
    const trn_window whole = sheet->blocks.window;
    TRN_TRY(trn_sheet_pass(sheet, &(trn_pass){find_receivers, .share = 0.05 * share}, NULL));
    TRN_TRY(trn_sheet_pass(sheet, &(trn_pass){count_donors, .share = 0.05 * share}, NULL));
    flood self = {
        .stride = sheet->stride,
        .levels = trn_sheet_at(sheet, TRN_LEVEL, 0, 0),
        .receivers = trn_sheet_at(sheet, RECEIVERS, 0, 0),
        .totals = trn_sheet_at(sheet, TRN_DISPERSED, 0, 0),
        .awaited = trn_sheet_at(sheet, TRN_AWAITED, 0, 0),
        .lengths = malloc((size_t)whole.height * sizeof *self.lengths),
        .ready = malloc(((size_t)trn_cell_count(whole) + 1) * sizeof *self.ready),
    };
    const trn_status status = self.lengths && self.ready ? pass_all_on(sheet, &self, exponent, 0.9 * share)
                                                         : trn_out_of_memory(sheet->context);
    free(self.lengths);
    free(self.ready);
    return status;
}
