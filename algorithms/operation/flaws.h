#ifndef TRN_FLAWS_H
#define TRN_FLAWS_H

#include "terrain/job.h"

/* The flaws of a survey. */
void trn_add_sensor_noise(const trn_job *job, uint64_t seed, double deviation, trn_raster piece);
void trn_cut_voids(const trn_job *job, uint64_t seed, double share, double size, trn_raster piece);

#endif
