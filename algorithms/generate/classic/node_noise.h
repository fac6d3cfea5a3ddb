/* The random value of each node of an endless lattice. */
#ifndef TRN_NODE_NOISE_H
#define TRN_NODE_NOISE_H

#include "hash.h"
#include "vector_math.h"

/* Uniform in -1 to 1, for every `step`th node from `column` on. `row_key` is trn_hash(level's key, row). */
INLINE floats node_noise(uint64_t row_key, int64_t column, int step) {
    return white_noise((uints)(lane_index() * step) + ((uint32_t)column + (uint32_t)row_key),
                       (uint32_t)(row_key >> 32));
}

#endif
