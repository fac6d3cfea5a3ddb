#include "refine_kernel.h"

#include "node_noise.h"

enum { STRIDE = TRN_NODE_STRIDE, REACH = TRN_FILTER_SIDE - 1, NOISE_ROWS = TRN_NOISE_ROWS };

/* The displaced centres of the squares below a row of parents, from the square at `first`. */
INLINE void make_centres(const trn_step *step, trn_nodes parents, ptrdiff_t y, int first, float *centres) {
    const float *above = parents.heights + y * STRIDE, *below = above + STRIDE, amplitude = step->amplitude;
    const uint64_t key = trn_hash(step->key, 2 * (parents.y + y) + 1);
    for (int x = first; x < parents.width; x += LANES) {
        const floats sum =
            (FLOATS_AT(above + x) + FLOATS_AT(above + x + 1)) + (FLOATS_AT(below + x) + FLOATS_AT(below + x + 1));
        FLOATS_AT(centres + x) = sum * 0.25F + node_noise(key, 2 * (parents.x + x) + 1, 2) * amplitude;
    }
}

/* Fournier, Fussell and Carpenter 1982, as Miller 1986 describes it. */
static void diamond_square(const trn_step *step, trn_nodes parents, float *children) {
    float *rows[2] = {step->spare + 1, step->spare + STRIDE + 1};
    const float amplitude = step->amplitude;
    make_centres(step, parents, -1, -1, rows[1]);
    for (ptrdiff_t y = 0; y < parents.height; y++) {
        const float *here = parents.heights + y * STRIDE, *before = rows[~y & 1], *centres = rows[y & 1];
        make_centres(step, parents, y, -1, rows[y & 1]);
        const uint64_t even = trn_hash(step->key, 2 * (parents.y + y)),
                       odd = trn_hash(step->key, 2 * (parents.y + y) + 1);
        for (ptrdiff_t x = 0; x < parents.width; x += LANES) {
            const floats corner = FLOATS_AT(here + x), centre = FLOATS_AT(centres + x);
            const floats east = (corner + FLOATS_AT(here + x + 1)) + (FLOATS_AT(before + x) + centre);
            const floats south = (corner + FLOATS_AT(here + STRIDE + x)) + (FLOATS_AT(centres + x - 1) + centre);
            const int64_t column = 2 * (parents.x + x);
            float *out = children + 2 * (y * STRIDE + x);
            interleave(corner, east * 0.25F + node_noise(even, column + 1, 2) * amplitude, out);
            interleave(south * 0.25F + node_noise(odd, column, 2) * amplitude, centre, out + STRIDE);
        }
    }
}

static void midpoint(const trn_step *step, trn_nodes parents, float *children) {
    for (ptrdiff_t y = 0; y < parents.height; y++) {
        const float *here = parents.heights + y * STRIDE;
        make_centres(step, parents, y, 0, step->spare);
        for (ptrdiff_t x = 0; x < parents.width; x += LANES) {
            const floats corner = FLOATS_AT(here + x);
            float *out = children + 2 * (y * STRIDE + x);
            interleave(corner, (corner + FLOATS_AT(here + x + 1)) * 0.5F, out);
            interleave((corner + FLOATS_AT(here + STRIDE + x)) * 0.5F, FLOATS_AT(step->spare + x), out + STRIDE);
        }
    }
}

/* Between the nodes at `from` and one `step` on. */
INLINE floats midway(const float *from, ptrdiff_t step) {
    floats sum = (FLOATS_AT(from) + FLOATS_AT(from + step)) * trn_midway_weights[0];
    for (ptrdiff_t i = 1; i < 4; i++)
        sum += (FLOATS_AT(from - i * step) + FLOATS_AT(from + (i + 1) * step)) * trn_midway_weights[i];
    return sum;
}

static void interpolate(trn_nodes parents, float *children, float *spare) {
    float *between = spare + 3;
    for (ptrdiff_t y = 0; y < parents.height; y++) {
        const float *here = parents.heights + y * STRIDE;
        for (int x = -3; x < parents.width + 4; x += LANES)
            FLOATS_AT(between + x) = midway(here + x, STRIDE);
        for (ptrdiff_t x = 0; x < parents.width; x += LANES) {
            float *out = children + 2 * (y * STRIDE + x);
            interleave(FLOATS_AT(here + x), midway(here + x, 1), out);
            interleave(FLOATS_AT(between + x), midway(between + x, 1), out + STRIDE);
        }
    }
}

/* Filters the noise down its columns, once for each of the filter's columns. */
INLINE void filter_columns(const trn_filter *filter, const float *noise, int y, int width, float *restrict sums) {
    for (int x = 0; x < width; x += LANES) {
        floats pairs[TRN_FILTER_SIDE];
        pairs[0] = FLOATS_AT(noise + (ptrdiff_t)(y & (NOISE_ROWS - 1)) * STRIDE + x);
#pragma GCC unroll 8
        for (ptrdiff_t d = 1; d <= REACH; d++)
            pairs[d] = FLOATS_AT(noise + ((y - d) & (NOISE_ROWS - 1)) * STRIDE + x) +
                       FLOATS_AT(noise + ((y + d) & (NOISE_ROWS - 1)) * STRIDE + x);
#pragma GCC unroll 8
        for (ptrdiff_t k = 0; k <= REACH; k++) {
            floats sum = pairs[0] * filter->of[k][0];
#pragma GCC unroll 8
            for (int d = 1; d <= REACH; d++)
                sum += pairs[d] * filter->of[k][d];
            FLOATS_AT(sums + k * STRIDE + x) = sum;
        }
    }
}

static void add_filtered_noise(const trn_step *step, trn_nodes nodes) {
    float *noise = step->spare, *sums = noise + (ptrdiff_t)NOISE_ROWS * STRIDE;
    const float amplitude = step->amplitude;
    const int width = nodes.width + 2 * REACH;
    for (int y = -2 * REACH; y < nodes.height; y++) {
        const uint64_t key = trn_hash(step->key, nodes.y + y + REACH);
        float *newest = noise + (ptrdiff_t)((y + REACH) & (NOISE_ROWS - 1)) * STRIDE;
        for (int x = 0; x < width; x += LANES)
            FLOATS_AT(newest + x) = node_noise(key, nodes.x + x - REACH, 1);
        if (y < 0)
            continue;
        filter_columns(step->filter, noise, y, width, sums);
        for (int x = 0; x < nodes.width; x += LANES) {
            const float *centre = sums + REACH + x;
            floats sum = FLOATS_AT(centre);
#pragma GCC unroll 8
            for (ptrdiff_t k = 1; k <= REACH; k++)
                sum += FLOATS_AT(centre + k * STRIDE - k) + FLOATS_AT(centre + k * STRIDE + k);
            FLOATS_AT(nodes.heights + (ptrdiff_t)y * STRIDE + x) += sum * amplitude;
        }
    }
}

void TRN_KERNEL(trn_make_roots)(const trn_step *step, float mean, trn_nodes roots) {
    const float amplitude = step->rule == TRN_RULE_SPECTRAL ? 0 : step->amplitude;
    for (ptrdiff_t y = 0; y < roots.height; y++) {
        const uint64_t key = trn_hash(step->key, roots.y + y);
        for (int x = 0; x < roots.width; x += LANES)
            FLOATS_AT(roots.heights + y * STRIDE + x) = mean + node_noise(key, roots.x + x, 1) * amplitude;
    }
    if (step->rule == TRN_RULE_SPECTRAL)
        add_filtered_noise(step, roots);
}

void TRN_KERNEL(trn_refine)(const trn_step *step, trn_nodes parents, float *children) {
    if (step->rule == TRN_RULE_DIAMOND_SQUARE) {
        diamond_square(step, parents, children);
    } else if (step->rule == TRN_RULE_MIDPOINT) {
        midpoint(step, parents, children);
    } else {
        interpolate(parents, children, step->spare);
        add_filtered_noise(step,
                           (trn_nodes){children, 2 * parents.x, 2 * parents.y, 2 * parents.width, 2 * parents.height});
    }
}

INLINE floats gathered(const float *values, const int32_t *indices) {
#if LANES == 16
    const ints offsets = INTS_AT(indices) - indices[0];
    if (!any((uints)offsets > 31))
        return _mm512_permutex2var_ps(FLOATS_AT(values + indices[0]), (__m512i)offsets,
                                      FLOATS_AT(values + indices[0] + LANES));
#endif
    floats found = {0};
    for (int lane = 0; lane < LANES; lane++)
        found[lane] = values[indices[lane]];
    return found;
}

void TRN_KERNEL(trn_sample_nodes)(const trn_row_sampling *points, const float *upper, float down, float *out) {
    const trn_row_sampling own = *points;
    float *row = own.spare, *found = row + STRIDE;
    for (int x = 0; x < own.nodes; x += LANES)
        FLOATS_AT(row + x) = mix(FLOATS_AT(upper + x), FLOATS_AT(upper + STRIDE + x), splat(down));
    for (int x = 0; x < own.count; x += LANES)
        FLOATS_AT(found + x) =
            mix(gathered(row, own.columns + x), gathered(row + 1, own.columns + x), FLOATS_AT(own.shares + x)) *
            own.weight;
    for (int x = 0; own.adding && x < own.count; x++)
        found[x] += out[x];
    memcpy(out, found, (size_t)own.count * sizeof *out);
}
