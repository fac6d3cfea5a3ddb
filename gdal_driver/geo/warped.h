/* A raster seen on another grid. It is resampled on demand in fixed blocks, so that it takes no memory beyond GDAL's
 * cache, and a cell's value cannot depend on the window that it is read in. */
#ifndef TRN_WARPED_H
#define TRN_WARPED_H

#include "frame.h"

#include <gdalwarper.h>

typedef enum { TRN_COVERS_NONE, TRN_COVERS_PART, TRN_COVERS_ALL } trn_coverage;

/* The first band of `source`, as stored, in Float32 with NaN where it has no value. Both must be georeferenced; if
 * either has no CRS they are taken to share one. NULL on failure. Close it before `source`. */
GDALDatasetH trn_warped_view(GDALDatasetH source, const trn_frame *frame, GDALResampleAlg resampling,
                             trn_coverage *coverage);

/* Reads the first band of such a view, or of any raster on the frame's grid. */
CPLErr trn_warped_read(GDALDatasetH view, const trn_frame *frame, trn_raster piece);

#endif
