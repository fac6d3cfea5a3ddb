/* Vectors of doubles for the solver's kernels. A chunk is one, two or four of them. */
#ifndef TRN_MULTIGRID_LANES_H
#define TRN_MULTIGRID_LANES_H

#include "multigrid_kernel.h"
#include "simd.h"

enum { WIDE = LANES / 2 };

#if LANES == 16
#define HALF_SEQUENCE SEQUENCE_8
#define INTERLEAVED 0, 8, 1, 9, 2, 10, 3, 11
#elif LANES == 8
#define HALF_SEQUENCE SEQUENCE_4
#define INTERLEAVED 0, 4, 1, 5
#else
#define HALF_SEQUENCE(n, step) (n), (n) + (step)
#define INTERLEAVED 0, 2
#endif

typedef double doubles __attribute__((vector_size(8 * WIDE)));
typedef int64_t longs __attribute__((vector_size(8 * WIDE)));

#define DOUBLES_AT(pointer) VECTOR_AT(doubles, pointer)
#define EACH_VECTOR(lane) for (int(lane) = 0; (lane) < TRN_CHUNK; (lane) += WIDE)
#define UNROLLED _Pragma("GCC unroll 25")

/* Zero but in the lanes whose bits are set. */
INLINE doubles only(unsigned bits, doubles value) {
    return (doubles)((longs)value & ((((longs){0} + 1) << (longs){HALF_SEQUENCE(0, 1)} & bits) != 0));
}

/* Every second value from `first` on. */
INLINE doubles alternate(const double *first) {
    return __builtin_shufflevector(DOUBLES_AT(first), DOUBLES_AT(first + WIDE), HALF_SEQUENCE(0, 2));
}

#endif
