#include "flow_vectors.h"
#include "projection.h"

#define EACH_VECTOR(ring) for (ptrdiff_t i = (ring)*s.stride; i < (s.rows - (ring)) * s.stride; i += LANES)

void TRN_KERNEL(trn_settle_heights)(const trn_settling *planes) {
    const trn_settling s = *planes;
    EACH_VECTOR(1) {
        const ints receiver = steepest_descent(s.safe + i, s.stride, splat(0.7071F));
        INTS_AT(s.receivers + i) = receiver;
        /* A cell with no way down must stay under water. */
        FLOATS_AT(s.wanted + i) =
            minimum(FLOATS_AT(s.wanted + i), choose(receiver == TRN_OUTLET, splat(0), splat(TRN_UNREACHED)));
    }
    EACH_VECTOR(2) {
        INTS_AT(s.donors + i) = donors_of(s.receivers + i, s.stride);
    }
    _Static_assert(TRN_SETTLING_SWEEPS % 2 == 0, "the result must end in `safe`");
    for (int sweep = 0; sweep < TRN_SETTLING_SWEEPS; sweep++) {
        const float *from = sweep % 2 ? s.spare : s.safe;
        float *to = sweep % 2 ? s.safe : s.spare;
        EACH_VECTOR(2 + sweep) {
            const leeway room = leeway_of(from + i, s.stride, INTS_AT(s.receivers + i), INTS_AT(s.donors + i));
            FLOATS_AT(to + i) = move_safely(room, FLOATS_AT(s.wanted + i));
        }
    }
}
