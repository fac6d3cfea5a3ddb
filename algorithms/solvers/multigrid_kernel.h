/* Passes over one level. Each is a trn_task that takes a trn_sweep and the number of a strip. */
#ifndef TRN_MULTIGRID_KERNEL_H
#define TRN_MULTIGRID_KERNEL_H

#include "multigrid_level.h"

typedef enum {
    TRN_START,    /* out = factor right_side / D, with D the stencil's sum of sizes */
    TRN_RELAX,    /* out = in + factor (right_side - A in) / D; sums out . right_side */
    TRN_RESIDUAL, /* out = right_side - A in */
    TRN_PRODUCT,  /* out = A in; sums out . in */
    TRN_TURN,     /* out = in + factor out; sums out . out */
    TRN_ADVANCE   /* out += factor in, right_side -= factor spare; sums right_side . right_side */
} trn_sweep_kind;

typedef struct {
    const trn_level *level;
    trn_sweep_kind kind;
    trn_lanes *in, *out;
    double factor;
    double *sums; /* one for each strip */
    const trn_system *system;
    _Atomic int32_t stencils; /* made so far */
} trn_sweep;

TRN_DECLARE_KERNEL(void, trn_sweep_strip, void *sweep, int64_t strip, int worker);

/* From the level's `spare` to the coarser right side, by strips of the coarser level. */
TRN_DECLARE_KERNEL(void, trn_restrict, void *sweep, int64_t strip, int worker);

/* Adds the coarser solution to the level's. */
TRN_DECLARE_KERNEL(void, trn_prolong, void *sweep, int64_t strip, int worker);

/* Makes the finest level's stencils and right side. */
TRN_DECLARE_KERNEL(void, trn_assemble, void *sweep, int64_t strip, int worker);

/* Makes the coarser level's stencils, by its strips. */
TRN_DECLARE_KERNEL(void, trn_coarsen, void *sweep, int64_t strip, int worker);

#endif
