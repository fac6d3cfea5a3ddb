/* Statistics of a DEM, for reports and for defaults that scale with the ground. */
#ifndef TRN_SURVEY_H
#define TRN_SURVEY_H

#include "terrain/job.h"

typedef struct {
    bool sampled;
    int64_t cells, valid_cells; /* of those that were read */
    double lowest, highest, mean, deviation;
    /* Of the cells that slope at all, which leaves out the sea and lakes: */
    double land_deviation;
    double mean_gradient;
    double steep_gradient; /* the mean, weighted by the gradient itself */
} trn_survey;

/* Reads all of the job's first input if it has at most `most_cells`, and 64 even patches if not. The
 * result depends on neither threads nor budget. `shows_progress` if this is the run's main work. */
trn_status trn_survey_input(const trn_job *job, int64_t most_cells, bool shows_progress, trn_survey *survey,
                            trn_context *context);

/* `view` holds the piece, and the cells to its right and below. */
typedef void trn_visitor(void *data, trn_window piece, trn_raster view);

/* Hands over, in order, the pieces that such a survey reads. */
trn_status trn_visit_input(const trn_job *job, int64_t most_cells, bool shows_progress, trn_visitor *visit, void *data,
                           trn_context *context);

#endif
