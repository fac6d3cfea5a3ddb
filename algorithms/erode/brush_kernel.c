#include "brush_kernel.h"

#include "bed.h"
#include "simd.h"

/* What moves from the cells at `changes` to those `step` further on. */
INLINE uints flux(const uint32_t *changes, const uint32_t *bed, ptrdiff_t step, float share) {
    const ints open = ((UINTS_AT(bed) | UINTS_AT(bed + step)) & TRN_BED_FLAGS) == 0;
    const ints difference = (ints)(UINTS_AT(changes) - UINTS_AT(changes + step));
    return (uints)(open & to_ints(to_floats(difference) * share));
}

void TRN_KERNEL(trn_brush_row)(uint32_t *changes, const uint32_t *bed, int width, float share) {
    uints before = {0};
    for (int x = 0; x < width; x += LANES) {
        const uints leaving = flux(changes + x, bed + x, 1, share);
        UINTS_AT(changes + x) += shifted_in(before, leaving) - leaving;
        before = leaving;
    }
}

void TRN_KERNEL(trn_brush_columns)(uint32_t *changes, uint32_t *bed, ptrdiff_t stride, int width, int height,
                                   const float *shares, bool applying) {
    uint32_t arriving[TRN_BRUSH_COLUMNS] = {0};
    for (int y = 0; y < height; y++, changes += stride, bed += stride)
        for (int x = 0; x < width; x += LANES) {
            const uints leaving = flux(changes + x, bed + x, stride, shares[y]);
            const uints change = UINTS_AT(changes + x) + UINTS_AT(arriving + x) - leaving;
            UINTS_AT(arriving + x) = leaving;
            UINTS_AT(changes + x) = applying ? (uints){0} : change;
            if (applying)
                UINTS_AT(bed + x) += change * TRN_BED_QUANTUM;
        }
}
