/* Running recipes one after another on a DEM of any size. Each takes the job's further inputs, as far as its table
 * goes. The DEMs between them are held in memory if they are small, and in scratch storage if not. */
#ifndef TRN_CHAIN_H
#define TRN_CHAIN_H

#include "terrain/job.h"

typedef struct {
    const trn_recipe *recipe;
    double share;                    /* of the time, roughly; the shares add up to 1 */
    trn_port outputs[TRN_MAX_PORTS]; /* the first is used by the last link alone */
    trn_report report;
} trn_link;

/* `job->recipe` and `job->outputs` are not used, and the job's window is the whole grid but for the last link.
 * `reserved` is memory that the caller needs meanwhile. */
trn_status trn_run_chain(const trn_job *job, trn_link *links, int count, size_t reserved, trn_context *context);

#endif
