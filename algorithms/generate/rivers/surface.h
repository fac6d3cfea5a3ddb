/* The heights of a world on a job's grid, by way of the cache. */
#ifndef TRN_SURFACE_H
#define TRN_SURFACE_H

#include "terrain/job.h"

/* A piece is at most this many cells a side. */
enum { TRN_SURFACE_WIDTH = 4096, TRN_SURFACE_HEIGHT = 2048 };

/* `settings` is a trn_rivers_settings. */
trn_status trn_rivers_fill(const trn_job *job, const void *settings, trn_raster piece, trn_context *context);

#endif
