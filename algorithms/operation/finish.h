/* Reworking a generator's heights, as the keys of finish_keys.h ask. */
#ifndef TRN_FINISH_H
#define TRN_FINISH_H

#include "algorithm.h"

/* The height at and below which cells are water, or NaN if there is no sea. */
double trn_sea_level(const trn_recipe *recipe);

/* Fills `out` with the job's finished heights. */
trn_status trn_make_finished(const trn_job *job, trn_raster out, trn_context *context);

#endif
