/* For the kernels of sweeps: vectors in the rows of a trn_sweep. */
#ifndef TRN_SWEEP_LANES_H
#define TRN_SWEEP_LANES_H

#include "algorithm.h"
#include "simd.h"

/* The vector at column x of one plane of a row, or of one line of the carry. */
#define FLOATS_IN(row, plane, x) FLOATS_AT((row) + (ptrdiff_t)(plane)*TRN_SWEEP_PITCH + (x))
#define INTS_IN(row, plane, x) INTS_AT((row) + (ptrdiff_t)(plane)*TRN_SWEEP_PITCH + (x))

INLINE bool is_owned(const trn_sweep *sweep, int x) {
    return x >= sweep->owned_from && x < sweep->owned_to;
}

#endif
