/* The keys that every generator takes, which rework its heights after it has made them. */
#ifndef TRN_FINISH_H
#define TRN_FINISH_H

#include "algorithm.h"

typedef struct {
    double base_height;
    double sea_level; /* NaN: nothing is flooded */
    double max_slope; /* NaN or 90: no limit */
    double voids, void_size, sensor_noise;
} trn_finish;

/* Whether the heights are other than the generator's own. */
bool trn_is_finished(const trn_finish *finish);

/* The height at and below which cells are water, or NaN if there is no sea. */
double trn_sea_level(const trn_recipe *recipe);

/* Fills `out` with the job's finished heights. */
trn_status trn_make_finished(const trn_job *job, trn_raster out, trn_context *context);

/* Fills `out` with the generator's heights, cut and filled until no slope is steeper than `degrees`. */
trn_status trn_make_gentle(const trn_job *job, double degrees, trn_raster out, trn_context *context);

/* The flaws of a survey. */
void trn_add_sensor_noise(const trn_job *job, uint64_t seed, double deviation, trn_raster piece);
void trn_cut_voids(const trn_job *job, uint64_t seed, double share, double size, trn_raster piece);

#endif
