/* The seam: the cells of a fine DEM that touch ground which only the coarse one has. */
#ifndef TRN_SEAM_H
#define TRN_SEAM_H

#include "terrain/grid.h"

typedef struct {
    int x, y;
    float misfit; /* the fine height less the coarse one */
} trn_stitch;

typedef struct {
    trn_stitch *stitches;
    size_t count, capacity;
} trn_seam;

/* Adds the seam's cells within `cells`. The rasters hold one more cell on each side, which is NaN off the grid. */
trn_status trn_trace_seam(trn_seam *seam, trn_raster coarse, trn_raster fine, trn_window cells, trn_context *context);

#endif
