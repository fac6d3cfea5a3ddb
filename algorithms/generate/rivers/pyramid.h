/* Any region of any level, from the cache or by solving it and whatever it needs above it. */
#ifndef TRN_PYRAMID_H
#define TRN_PYRAMID_H

#include "level.h"
#include "parallel.h"

/* Start with the world begun, the context and level set, and the rest zeroed. */
typedef struct {
    trn_world world;
    trn_context *context;
    int level; /* that the caller wants in the end */
    trn_workshop *shops[TRN_MAX_THREADS];
} trn_pyramid;

/* Gives what a region of `level` is solved from: nothing, from the root up. Free it even after a failure. */
trn_status trn_pyramid_parent(trn_pyramid *pyramid, int level, trn_region region, trn_land *parent);

/* Runs a parallel loop whose tasks may each use their worker's shop. */
trn_status trn_pyramid_run(trn_pyramid *pyramid, int64_t count, trn_task *task, void *data);

void trn_pyramid_close(trn_pyramid *pyramid);

#endif
