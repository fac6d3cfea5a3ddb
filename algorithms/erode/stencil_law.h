/* Arithmetic on the bed that the stencils share. Like each method's own law, it is written on the types and the
 * lane-by-lane functions of simd.h alone, and touches no memory. */
#ifndef TRN_STENCIL_LAW_H
#define TRN_STENCIL_LAW_H

#include "bed.h"
#include "simd.h"

INLINE floats only(ints mask, floats value) {
    return (floats)(mask & (ints)value);
}

INLINE ints has(uints bed, uint32_t flags) {
    return (bed & flags) != 0;
}

/* In bed units, of which TRN_BED_QUANTUM make a quantum. */
INLINE floats difference(uints from, uints to) {
    return to_floats((ints)(from - to));
}

INLINE floats positive(floats value) {
    return maximum(value, splat(0));
}

#endif
