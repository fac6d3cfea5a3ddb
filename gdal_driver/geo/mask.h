/* Reading a raster or vector layer, in any CRS, as cells of a frame that are non-zero inside it. */
#ifndef TRN_MASK_H
#define TRN_MASK_H

#include "frame.h"

typedef struct {
    const char *name;
    const trn_frame *frame;
    GDALDatasetH source, aligned; /* `aligned` is on the frame's grid, and may be `source` */
    char *temporary;
} trn_mask;

trn_status trn_mask_open(const char *name, const trn_frame *frame, trn_mask *mask, trn_report *report,
                         trn_context *context);

/* The `transfer` of a port whose data is a trn_mask. */
trn_status trn_mask_read(void *mask, trn_raster piece, trn_context *context);

void trn_mask_close(trn_mask *mask);

#endif
