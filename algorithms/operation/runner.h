/* One runner for each reach. Their jobs are checked, and have an explicit window. */
#ifndef TRN_RUNNER_H
#define TRN_RUNNER_H

#include "algorithm.h"

trn_status trn_run_generator(const trn_job *job, const trn_recipe *settled, trn_context *context);

trn_status trn_run_stepper(const trn_job *job, const trn_stepper *stepper, const void *settings, trn_report *report,
                           trn_context *context);

#endif
