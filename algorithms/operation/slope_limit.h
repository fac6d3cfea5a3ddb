#ifndef TRN_SLOPE_LIMIT_H
#define TRN_SLOPE_LIMIT_H

#include "terrain/job.h"

/* Fills `out` with the generator's heights, cut and filled until no slope is steeper than `degrees`. */
trn_status trn_make_gentle(const trn_job *job, double degrees, trn_raster out, trn_context *context);

#endif
