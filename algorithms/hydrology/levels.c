/* Each block is filled as if water left it anywhere on its frame. The saddles between the drains of all frames form a
 * small graph, whose spill levels then raise the blocks (after Barnes 2016, arXiv 1606.06204). */
#include "levels.h"

#include "levels_kernel.h"

#include <stdlib.h>

/* At most every second cell of a side is a drain, and each but one adds a saddle to their forest. */
enum { MOST_KEPT = 2 * TRN_PATCH_SIDE + 8 };

typedef struct {
    trn_saddle *saddles; /* MOST_KEPT for each block */
    uint16_t *counts;
    trn_basin *drains;
} frames;

/* The outside, and the cells of the lines between blocks. */
static double drain_count(const trn_grid *grid) {
    const trn_tiling blocks = trn_cut(trn_whole(grid), TRN_BLOCK, TRN_BLOCK);
    const int64_t rows = blocks.count / blocks.columns;
    return 1 + (double)(rows - 1) * grid->width + (double)(blocks.columns - 1) * grid->height;
}

void trn_plan_levels(const trn_grid *grid, trn_sheet_plan *plan) {
    plan->cell_bytes[TRN_HEIGHT] = plan->cell_bytes[TRN_LEVEL] = sizeof(float);
    plan->cell_bytes[TRN_SHORE] = sizeof(uint16_t);
    plan->work_bytes = TRN_MAX(plan->work_bytes, sizeof(trn_patch));
    plan->other_bytes = fmax(plan->other_bytes, trn_block_count(grid) * (2 * MOST_KEPT * sizeof(trn_saddle) + 2) +
                                                    drain_count(grid) * sizeof(trn_basin));
}

static trn_window patch_of(const trn_block *block) {
    const trn_window cells = block->cells, whole = block->sheet->blocks.window;
    return (trn_window){cells.x - 1, cells.y - 1, cells.width + 1 + (cells.x + cells.width == whole.width),
                        cells.height + 1 + (cells.y + cells.height == whole.height)};
}

/* The number in the whole grid of one of a patch's drains. */
static uint32_t shared_drain(const trn_tiling *blocks, trn_window patch, uint32_t drain) {
    if (drain == 0)
        return 0;
    const int side = (int)(drain - 1) / TRN_PATCH_SIDE, along = (int)(drain - 1) % TRN_PATCH_SIDE;
    const int64_t x = patch.x + (side < 2 ? along : side == 2 ? 0 : patch.width - 1);
    const int64_t y = patch.y + (side >= 2 ? along : side == 0 ? 0 : patch.height - 1);
    const int64_t width = blocks->window.width, height = blocks->window.height;
    if (x < 0 || y < 0 || x >= width || y >= height)
        return 0;
    if (side < 2)
        return (uint32_t)(1 + y / TRN_BLOCK * width + x);
    return (uint32_t)(1 + (blocks->count / blocks->columns - 1) * width + x / TRN_BLOCK * height + y);
}

static void fill_block(const trn_block *block, void *data) {
    const frames *self = data;
    const trn_sheet *sheet = block->sheet;
    const trn_window frame = patch_of(block);
    trn_patch *patch = block->work;
    patch->width = frame.width;
    patch->height = frame.height;
    const uint32_t basins =
        TRN_DISPATCH(trn_label_basins)(patch, trn_sheet_at(sheet, TRN_HEIGHT, frame.x, frame.y), sheet->stride);
    const size_t saddles = TRN_DISPATCH(trn_list_saddles)(patch);
    const size_t kept = trn_find_spills(patch->basins, basins, TRN_PATCH_DRAINS, patch->saddles, patch->spare, saddles);
    self->counts[block->index] = (uint16_t)kept;
    for (size_t i = 0; i < kept; i++)
        self->saddles[(size_t)block->index * MOST_KEPT + i] =
            (trn_saddle){shared_drain(&sheet->blocks, frame, patch->saddles[i].a),
                         shared_drain(&sheet->blocks, frame, patch->saddles[i].b), patch->saddles[i].height};
    for (int y = 0, width = block->cells.width; y < block->cells.height; y++) {
        const uint32_t *labels = patch->links + TRN_PATCH_BASINS + (y + 1) * TRN_PATCH_STRIDE + 1;
        const float *heights = trn_block_row(block, TRN_HEIGHT, y);
        float *levels = trn_block_row(block, TRN_LEVEL, y);
        uint16_t *shores = trn_block_row(block, TRN_SHORE, y);
        for (int x = 0; x < width; x++) {
            const trn_basin *basin = &patch->basins[labels[x]];
            levels[x] = basin->level > heights[x] ? basin->level : heights[x];
            shores[x] = (uint16_t)basin->drain;
        }
    }
}

static void raise_block(const trn_block *block, void *data) {
    const frames *self = data;
    const trn_window frame = patch_of(block);
    float spills[TRN_PATCH_DRAINS];
    for (uint32_t drain = 0; drain < TRN_PATCH_DRAINS; drain++)
        spills[drain] = self->drains[shared_drain(&block->sheet->blocks, frame, drain)].level;
    for (int y = 0, width = block->cells.width; y < block->cells.height; y++) {
        float *levels = trn_block_row(block, TRN_LEVEL, y);
        const uint16_t *shores = trn_block_row(block, TRN_SHORE, y);
        for (int x = 0; x < width; x++)
            levels[x] = spills[shores[x]] > levels[x] ? spills[shores[x]] : levels[x];
    }
}

static trn_status fill(trn_sheet *sheet, frames *self, uint32_t drains, double share) {
    const unsigned filled = TRN_BIT(TRN_LEVEL) | TRN_BIT(TRN_SHORE);
    TRN_TRY(trn_sheet_pass(sheet, &(trn_pass){fill_block, TRN_BIT(TRN_HEIGHT), filled, .share = 0.85 * share}, self));
    size_t count = 0;
    for (int64_t block = 0; block < sheet->blocks.count; count += self->counts[block++])
        memmove(self->saddles + count, self->saddles + block * MOST_KEPT, self->counts[block] * sizeof(trn_saddle));
    trn_find_spills(self->drains, drains, 1, self->saddles, self->saddles + count, count);
    return trn_sheet_pass(sheet, &(trn_pass){raise_block, filled, TRN_BIT(TRN_LEVEL), .share = 0.15 * share}, self);
}

trn_status trn_find_levels(trn_sheet *sheet, double share) {
    const size_t blocks = (size_t)sheet->blocks.count;
    const uint32_t drains = (uint32_t)drain_count(&sheet->job->grid);
    frames self = {malloc(blocks * 2 * MOST_KEPT * sizeof *self.saddles), malloc(blocks * sizeof *self.counts),
                   malloc(drains * sizeof *self.drains)};
    const trn_status status = self.saddles && self.counts && self.drains ? fill(sheet, &self, drains, share)
                                                                         : trn_out_of_memory(sheet->context);
    free(self.saddles);
    free(self.counts);
    free(self.drains);
    return status;
}
