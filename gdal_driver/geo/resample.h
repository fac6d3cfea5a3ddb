/* Heights seen on another frame: copied where the cells coincide, averaged where they are smaller, and interpolated
 * with a cubic otherwise. Nodata neither spreads nor bends the ground beside it, and a cell's value does not depend on
 * the window that it is read in. */
#ifndef TRN_RESAMPLE_H
#define TRN_RESAMPLE_H

#include "mapping.h"
#include "terrain/job.h"

typedef struct {
    trn_port source; /* it has a `transfer` */
    trn_window source_cells;
    trn_mapping mapping; /* from the frame to the source */
    trn_window extent;   /* the cells of the frame that the source may cover; zeroed if none */
    trn_point footprint; /* of a cell of the frame, in the source's columns and rows */
    double cell_ratio;   /* the side of a source cell, in cells of the frame */
    bool coincides;      /* then the frame's cell x, y is the source's x + shift_x, y + shift_y */
    int shift_x, shift_y;
} trn_resampler;

/* Returns false if PROJ knows no way between the frames. Frames that are not both placed share their first cell. */
bool trn_resampler_open(trn_resampler *resampler, trn_port source, const trn_frame *from, const trn_frame *to);
void trn_resampler_close(trn_resampler *resampler);

trn_port trn_resampler_port(trn_resampler *resampler);

#endif
