/* Logarithms and powers of vectors, good to a few units in the last place and the same on every CPU. */
#ifndef TRN_SIMD_POWER_H
#define TRN_SIMD_POWER_H

#include "simd.h"

/* log2 m = 2 atanh((m - 1) / (m + 1)) / ln 2, with m near 1. Zero gives -127. */
INLINE floats binary_log(floats value) {
    const ints twos = ((ints)absolute(value) - 0x3F3504F3) >> 23;
    const floats m = (floats)((uints)absolute(value) - ((uints)twos << 23)), s = (m - 1) / (m + 1), t = s * s;
    return to_floats(twos) +
           s * (2.88539008F + t * (0.961796694F + t * (0.577078016F + t * (0.412198583F + t * 0.320598898F))));
}

/* 2^x, held between 2^-100 and 2^100 so that products stay clear of subnormals. */
INLINE floats binary_power(floats x) {
    x = minimum(maximum(x, splat(-100)), splat(100));
    const floats twos = x + 0x1.8p23F - 0x1.8p23F, r = (x - twos) * 0.693147181F;
    const floats sum =
        1 + r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720))))));
    return (floats)((uints)sum + ((uints)to_ints(twos) << 23));
}

#endif
