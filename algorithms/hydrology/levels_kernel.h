/* The basins of one block and the saddles between them. */
#ifndef TRN_LEVELS_KERNEL_H
#define TRN_LEVELS_KERNEL_H

#include "cpu.h"
#include "sheet.h"
#include "spill.h"

/* A patch is a block with the column to its left and the row above it, so that neighbouring patches share the
 * cells of their frames. At the far edges of the grid it takes in the cells outside too. */
enum {
    TRN_PATCH_SIDE = TRN_BLOCK + 2,
    TRN_PATCH_STRIDE = TRN_BLOCK + 16,
    TRN_PATCH_CELLS = (TRN_PATCH_SIDE + 1) * TRN_PATCH_STRIDE,
    TRN_PATCH_DRAINS = 1 + 4 * TRN_PATCH_SIDE, /* the outside, then the top, bottom, left and right of the frame */
    TRN_PATCH_BASINS = (TRN_PATCH_DRAINS + TRN_BLOCK_CELLS / 4 + 63) / 64 * 64, /* no two pits are neighbours */
    TRN_PATCH_SADDLES = 3 * TRN_PATCH_SIDE * TRN_PATCH_SIDE + TRN_MAX_LANES
};

typedef struct {
    float heights[TRN_PATCH_CELLS]; /* -infinity for nodata */
    /* A link for each basin, to itself, and then one for each cell: to a lower cell, and at last to its basin. */
    uint32_t links[TRN_PATCH_BASINS + TRN_PATCH_CELLS];
    trn_basin basins[TRN_PATCH_BASINS];
    trn_saddle saddles[TRN_PATCH_SADDLES], spare[TRN_PATCH_SADDLES];
    int width, height;
} trn_patch;

/* Copies the heights from `corner` into a patch whose size is set, and links each cell to its basin.
 * Returns the count of basins, drains included. */
TRN_DECLARE_KERNEL(uint32_t, trn_label_basins, trn_patch *patch, const float *corner, ptrdiff_t stride);

/* Lists enough of the crossings between basins to include the lowest of each pair, and returns their count. */
TRN_DECLARE_KERNEL(size_t, trn_list_saddles, trn_patch *patch);

#endif
