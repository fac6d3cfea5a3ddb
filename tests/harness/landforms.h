/* Simple landforms, and what the tests of erosion measure on them. */
#ifndef TRN_LANDFORMS_H
#define TRN_LANDFORMS_H

#include "fixtures.h"

/* Heights at x and y metres from the middle. The bowl lies inside a level rim, so that nothing can leave. */
double flat(double x, double y);
double cone(double x, double y);
double cliff(double x, double y);
double bowl(double x, double y);

trn_raster shaped(double (*height)(double, double), int side, double cell);

/* A job that has only its grid and its DEM. */
trn_job job_on(trn_raster dem, double cell);

/* Gives the job a recipe and its first output, and runs it. `report` may be NULL. */
trn_raster eroded_by(const char *method, const char *keys, trn_job job, trn_report *report);

/* How far any inner cell stands above, or lies below, all eight of its neighbours. */
double worst_spike(trn_raster dem);

/* The sum of how far the cells of a window went down, leaving out those that rose. */
double lowering(trn_raster before, trn_raster after, trn_window window);

#endif
