/* A generator's own heights, for code that builds on them. Windows here may run past the job's grid. */
#ifndef TRN_GENERATOR_H
#define TRN_GENERATOR_H

#include "algorithm.h"

/* Fills `out` piece by piece, on the context's threads. It reports no progress. */
trn_status trn_make_pieces(const trn_job *job, const trn_generator *generator, const void *settings, trn_raster out,
                           trn_context *context);

/* The same, with the generator and the settings of the job's recipe. */
trn_status trn_make_heights(const trn_job *job, trn_raster out, trn_context *context);

/* Heights that the ground of the job's recipe all but never passes. */
trn_height_span trn_height_span_of(const trn_job *job);

/* The span of ground that is normally distributed, with a seventh of `relief` as its standard deviation. */
static inline trn_height_span trn_span_of_relief(double relief) {
    return (trn_height_span){-0.25 * relief, 1.25 * relief};
}

#endif
