#include "channels.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { AREA = TRN_DISTANCE, ORDERED = 0xFF };

typedef struct {
    float min_area;
    int64_t *starts; /* of each block's cells, and one more */
    _Atomic int64_t sea_cells;
    trn_channel_cell *cells;
} search;

static void supply(const trn_block *block, void *data, double *totals) {
    (void)data;
    trn_supply_areas(block, 0, totals);
}

static void count_block(const trn_block *block, void *data, const double *totals) {
    search *self = data;
    int count = 0, sea_cells = 0;
    for (int y = 0, width = block->cells.width; y < block->cells.height; y++, totals += TRN_BLOCK) {
        const uint8_t *directions = trn_block_row(block, TRN_DIRECTION, y);
        float *areas = trn_block_row(block, AREA, y);
        for (int x = 0; x < width; x++) {
            areas[x] = directions[x] == TRN_VOID ? NAN : (float)totals[x];
            count += areas[x] >= self->min_area;
            sea_cells += directions[x] == TRN_SEA;
        }
    }
    self->starts[block->index + 1] = count;
    self->sea_cells += sea_cells;
}

static void list_block(const trn_block *block, void *data) {
    const search *self = data;
    trn_channel_cell *next = self->cells + self->starts[block->index];
    for (int y = 0; y < block->cells.height; y++) {
        const uint8_t *directions = trn_block_row(block, TRN_DIRECTION, y);
        const float *areas = trn_block_row(block, AREA, y), *levels = trn_block_row(block, TRN_LEVEL, y);
        for (int x = 0; x < block->cells.width; x++)
            if (areas[x] >= self->min_area)
                *next++ = (trn_channel_cell){block->cells.x + x, block->cells.y + y, areas[x], levels[x],
                                             .direction = directions[x]};
    }
}

/* Area only grows downstream, so a channel's receiver is listed too. */
static int32_t receiver_of(const search *self, const trn_tiling *blocks, const trn_channel_cell *cell) {
    if (cell->direction >= TRN_NEIGHBOURS)
        return -1;
    const int x = cell->x + trn_step_x[cell->direction], y = cell->y + trn_step_y[cell->direction];
    const int64_t block = y / TRN_BLOCK * blocks->columns + x / TRN_BLOCK;
    int64_t low = self->starts[block], high = self->starts[block + 1] - 1;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (self->cells[middle].y < y || (self->cells[middle].y == y && self->cells[middle].x < x))
            low = middle + 1;
        else
            high = middle;
    }
    return (int32_t)low;
}

/* Strahler (1957): a source has order 1, and the order rises where two of the highest meet. */
static void find_orders(trn_channel_cell *cells, int64_t count) {
    for (int64_t source = 0; source < count; source++)
        for (trn_channel_cell *cell = cells + source; cell->waiting == 0;) {
            cell->waiting = ORDERED;
            cell->order += cell->ties != 1;
            if (cell->receiver < 0)
                break;
            const uint8_t order = cell->order;
            cell = cells + cell->receiver;
            cell->ties = order > cell->order ? 1 : cell->ties + (order == cell->order);
            cell->order = TRN_MAX(cell->order, order);
            cell->waiting--;
        }
}

static trn_status measure(trn_sheet *sheet, search *self, double share) {
    trn_network network;
    trn_status status = trn_network_open(&network, sheet);
    if (status == TRN_OK)
        status =
            trn_accumulate(&network, &(trn_sum){supply, count_block, {.writes = TRN_BIT(AREA), .share = share}}, self);
    trn_network_close(&network);
    return status;
}

static trn_status find(trn_sheet *sheet, search *self, double share, trn_channels *channels) {
    TRN_TRY(measure(sheet, self, 0.8 * share));
    for (int64_t block = 0; block < sheet->blocks.count; block++)
        self->starts[block + 1] += self->starts[block];
    const int64_t count = self->starts[sheet->blocks.count];
    const double bytes = (double)count * sizeof *self->cells;
    if (bytes > sheet->spare_bytes || count > INT32_MAX)
        return trn_fail(sheet->context, TRN_NO_MEMORY,
                        "the streams need %.0f MiB of working memory, and %.0f MiB is left; give a larger min-area",
                        ceil(bytes / 0x1p20), floor(sheet->spare_bytes / 0x1p20));
    self->cells = calloc((size_t)count + 1, sizeof *self->cells);
    *channels = (trn_channels){self->cells, count, self->sea_cells};
    if (!self->cells)
        return trn_out_of_memory(sheet->context);
    const unsigned planes = TRN_BIT(TRN_DIRECTION) | TRN_BIT(AREA) | TRN_BIT(TRN_LEVEL);
    TRN_TRY(trn_sheet_pass(sheet, &(trn_pass){list_block, planes, .share = 0.2 * share}, self));
    for (trn_channel_cell *cell = self->cells; cell < self->cells + count; cell++) {
        cell->receiver = receiver_of(self, &sheet->blocks, cell);
        if (cell->receiver >= 0)
            self->cells[cell->receiver].waiting = ++self->cells[cell->receiver].donors;
    }
    find_orders(self->cells, count);
    return TRN_OK;
}

trn_status trn_find_channels(trn_sheet *sheet, double min_area, double share, trn_channels *channels) {
    search self = {(float)min_area, calloc((size_t)sheet->blocks.count + 1, sizeof *self.starts)};
    const trn_status status = self.starts ? find(sheet, &self, share, channels) : trn_out_of_memory(sheet->context);
    free(self.starts);
    return status;
}
