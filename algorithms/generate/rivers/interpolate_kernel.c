/* Planes of the parent's cells, interpolated onto the plot. */
#include "plot_loops.h"

/* Catmull-Rom, a quarter of the way from `near` to `next`. */
INLINE floats quarter(floats before, floats near, floats next, floats far) {
    return near + (((next - near) * 29 - (before - near) * 9) - (far - near) * 3) * (1.0F / 128);
}

/* `from` is at the coarse cell over the plot's corner. Its rows can be read a vector past their end. */
static void interpolate(const trn_plot *plot, const float *from, ptrdiff_t from_stride, float *out) {
    const ptrdiff_t stride = plot->stride, rows = plot->region.height / 2 + 4;
    float *widened = plot->spare;
    from -= 2 * from_stride;
    for (ptrdiff_t y = 0; y < rows; y++, from += from_stride)
        for (ptrdiff_t x = 0; 2 * x < stride; x += LANES) {
            const floats left = FLOATS_AT(from + x - 1), middle = FLOATS_AT(from + x), right = FLOATS_AT(from + x + 1);
            const floats first = quarter(right, middle, left, FLOATS_AT(from + x - 2));
            const floats second = quarter(left, middle, right, FLOATS_AT(from + x + 2));
            interleave(first, second, widened + y * stride + 2 * x);
        }
    for (ptrdiff_t y = 0; y < plot->region.height; y++) {
        const float *near = widened + (y / 2 + 2) * stride;
        const ptrdiff_t towards = y % 2 ? stride : -stride;
        for (ptrdiff_t x = 0; x < stride; x += LANES)
            FLOATS_AT(out + y * stride + x) = quarter(FLOATS_AT(near + x - towards), FLOATS_AT(near + x),
                                                      FLOATS_AT(near + x + towards), FLOATS_AT(near + x + 2 * towards));
    }
}

void TRN_KERNEL(trn_plot_interpolate)(trn_plot *plot, const trn_land *parent) {
    const ptrdiff_t corner = trn_land_index(parent, plot->region.x / 2, plot->region.y / 2);
    interpolate(plot, parent->planes[TRN_LAND_HEIGHT] + corner, parent->stride, plot->smooth);
    interpolate(plot, parent->planes[TRN_LAND_VALLEY] + corner, parent->stride, plot->valley);
}

void TRN_KERNEL(trn_plot_refine_fields)(trn_plot *plot, float *const *coarse, ptrdiff_t stride) {
    for (int field = 0; field < TRN_FIELDS; field++)
        if (field != TRN_FIELD_CROSS_MASSIF && field != TRN_FIELD_STRIKE)
            interpolate(plot, coarse[field] + 2 * stride + 2, stride, plot->fields[field]);
}
