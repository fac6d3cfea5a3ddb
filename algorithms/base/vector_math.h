/* Quick approximations on vectors, for shaping terrain. Like all of simd.h they give the same bits everywhere. */
#ifndef TRN_VECTOR_MATH_H
#define TRN_VECTOR_MATH_H

#include "simd.h"

INLINE floats clamp(floats value, float low, float high) {
    return minimum(maximum(value, splat(low)), splat(high));
}

INLINE floats mix(floats from, floats to, floats share) {
    return from + (to - from) * share;
}

/* Eases from 0 at `start` to 1 at `end`. */
INLINE floats ramp(floats value, float start, float end) {
    const floats t = clamp((value - start) * (1 / (end - start)), 0, 1);
    return t * t * (3 - 2 * t);
}

/* Within 0.01, and continuous. The value is positive. */
INLINE floats rough_log2(floats value) {
    const floats fraction = (floats)(((ints)value & 0x7FFFFF) | 0x3F800000) - 1;
    return to_floats(((ints)value >> 23) - 127) + fraction * (1.3466F - 0.3466F * fraction);
}

/* Within 0.3%, and continuous. */
INLINE floats rough_exp2(floats value) {
    value = clamp(value, -100, 100);
    const ints whole = floor_to_ints(value);
    const floats fraction = value - to_floats(whole);
    return (floats)((whole + 127) << 23) * (1 + fraction * (0.6565F + 0.3435F * fraction));
}

/* Uniform in -1 to 1. Shift both coordinates by a key to get other noise. */
INLINE floats white_noise(uints columns, uint32_t row) {
    uints hash = (columns * 0x9E3779B1U ^ row * 0x85EBCA77U) * 0x2C1B3C6DU;
    hash = (hash ^ hash >> 15) * 0x297A2D39U;
    return to_floats((ints)((hash ^ hash >> 14) * 0x7FEB352DU)) * 0x1p-31F;
}

#endif
