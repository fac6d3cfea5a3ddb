#include "dispersal.h"
#include "simd_power.h"

void TRN_KERNEL(trn_raise_all)(float *values, int count, float exponent) {
    for (int i = 0; i < count; i += LANES)
        FLOATS_AT(values + i) = binary_power(exponent * binary_log(FLOATS_AT(values + i)));
}
