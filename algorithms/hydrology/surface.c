#include "surface.h"

static void load_block(const trn_block *block, void *data) {
    (void)data;
    const int width = block->cells.width;
    for (int y = 0; y < block->cells.height; y++) {
        const float *given = trn_block_input(block, 0, y);
        float *heights = trn_block_row(block, TRN_HEIGHT, y);
        for (int x = 0; x < width; x++)
            heights[x] = fabsf(given[x]) < INFINITY ? given[x] : NAN;
    }
}

trn_status trn_load_heights(trn_sheet *sheet, double share) {
    const trn_pass pass = {load_block, .writes = TRN_BIT(TRN_HEIGHT), .inputs = TRN_BIT(0), .share = share};
    return trn_sheet_pass(sheet, &pass, NULL);
}
