/* Perlin noise (Perlin 2002) and simplex noise, arranged for rasters.
 *
 * Both lattices have rows that run east, so a point's value is a sum of two contributions: from the lattice
 * row before it and from the one after. Each is made of terms that depend on x alone and weights that depend
 * on y alone. On a north-up grid the terms, and all the hashing, therefore serve every raster row until the
 * next lattice row is crossed. Warped and rotated grids evaluate the same formulas cell by cell. */
#include "noise_kernel.h"

#include "hash.h"
#include "simd.h"
#include "support.h"

enum { UNROLL = 4, BLOCK = UNROLL * LANES, PERLIN_STRIP = 256, SIMPLEX_STRIP = 64, PREFETCH_ROWS = 4 };

/* The simplex lattice is of equilateral triangles with edges of 1. A corner reaches as far as the next row. */
static const double row_pitch = 0.86602540378443864676;
static const float reach_squared = 0.75F;

/* The mean of the absolute value and its standard deviation, and the standard deviation of the plain value,
 * for gradients uniform in [-1, 1]^2. Gradients here are 2^31 times those. */
typedef struct {
    float folded_mean, folded_deviation, deviation;
} moments;
static const moments noise_moments[] = {{0.13986F, 0.10708F, 0.17614F}, {0.022607F, 0.015673F, 0.027509F}};

INLINE float gain_of(trn_noise_kind kind, trn_noise_form form) {
    return 0x1p-31F / (form == TRN_FORM_PLAIN ? noise_moments[kind].deviation : noise_moments[kind].folded_deviation);
}

/* Adds an octave's value to a sum. Folded forms are centred, so an octave that fades out leaves no bias. */
INLINE floats accumulate(trn_noise_kind kind, trn_noise_form form, floats sum, floats value, float amplitude) {
    if (form == TRN_FORM_PLAIN)
        return sum + value;
    const floats folded =
        absolute(value) - amplitude * (noise_moments[kind].folded_mean / noise_moments[kind].folded_deviation);
    return form == TRN_FORM_RIDGED ? sum - folded : sum + folded;
}

typedef struct {
    floats x, y;
} gradient;

static const uint32_t column_prime = 0x9E3779B1U, row_prime = 0x85EBCA77U;

/* The keys are a corner's column and row, times their primes. */
INLINE gradient gradient_at(uints column_key, uints row_key) {
    uints hash = (column_key ^ row_key) * 0x2C1B3C6DU;
    hash ^= hash >> 15;
    return (gradient){to_floats((ints)(hash * 0x297A2D39U)), to_floats((ints)(hash * 0x7FEB352DU))};
}

INLINE floats quintic_fade(floats t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

typedef struct {
    floats of[6];
} terms;

INLINE int term_count(trn_noise_kind kind) {
    return kind == TRN_NOISE_PERLIN ? 2 : 6;
}

/* What one lattice row gives the points at `cell + fraction`, from its corners to their left and right. */
INLINE terms terms_of(trn_noise_kind kind, uints cell, floats fraction, uints row) {
    if (kind == TRN_NOISE_SIMPLEX) { /* odd rows are half a cell along */
        fraction -= (floats)((ints)splat(0.5F) & -(ints)(row & 1));
        const ints before = fraction < 0;
        cell += (uints)before;
        fraction -= to_floats(before);
    }
    const uints column_key = cell * column_prime, row_key = row * row_prime;
    const gradient left = gradient_at(column_key, row_key), right = gradient_at(column_key + column_prime, row_key);
    const floats from_left = fraction, from_right = fraction - 1;
    const floats left_ramp = left.x * from_left, right_ramp = right.x * from_right;
    if (kind == TRN_NOISE_SIMPLEX)
        return (terms){{from_left * from_left, left_ramp, left.y, from_right * from_right, right_ramp, right.y}};
    const floats fade = quintic_fade(fraction);
    return (terms){{left_ramp + fade * (right_ramp - left_ramp), left.y + fade * (right.y - left.y)}};
}

typedef struct {
    floats of[5];
} weights;

INLINE int weight_count(trn_noise_kind kind) {
    return kind == TRN_NOISE_PERLIN ? 4 : 5;
}

/* For points `fraction` of the way from one lattice row to the next: two weights for each of the rows. */
INLINE weights weights_of(trn_noise_kind kind, floats fraction, floats gain) {
    if (kind == TRN_NOISE_SIMPLEX) {
        const floats past = fraction * (float)row_pitch, short_of = (fraction - 1) * (float)row_pitch;
        return (weights){{reach_squared - past * past, past, reach_squared - short_of * short_of, short_of, gain}};
    }
    const floats after = quintic_fade(fraction) * gain, before = gain - after;
    return (weights){{before, before * fraction, after, after * (fraction - 1)}};
}

/* (r^2 - d^2)^4 times the gradient's ramp. */
INLINE floats simplex_corner(const floats *corner, floats reach_left, floats dy) {
    floats falloff = maximum(reach_left - corner[0], splat(0));
    falloff *= falloff;
    return falloff * falloff * (corner[1] + corner[2] * dy);
}

INLINE floats contribution(trn_noise_kind kind, const terms *row, const floats *weight) {
    if (kind == TRN_NOISE_PERLIN)
        return row->of[0] * weight[0] + row->of[1] * weight[1];
    return simplex_corner(row->of, weight[0], weight[1]) + simplex_corner(row->of + 3, weight[0], weight[1]);
}

INLINE floats value_of(trn_noise_kind kind, const terms *before, const terms *after, const weights *weight) {
    const floats sum = contribution(kind, before, weight->of) + contribution(kind, after, weight->of + 2);
    return kind == TRN_NOISE_SIMPLEX ? sum * weight->of[4] : sum;
}

/* Splits positions in double, so that the fraction is as good far from the origin as near it. Adding
 * 1.5 * 2^52 rounds to an integer and leaves it in the low bits. Half of `key` shifts the lattice by whole
 * cells, which picks the noise, and half by part of one, so that the zeros of octaves do not line up. */
static void place(trn_noise_axis *restrict axis, int count, const double *restrict metres, double frequency,
                  uint64_t key) {
    const double offset = trn_unit_interval(key << 32);
    const uint32_t whole_cells = (uint32_t)(key >> 32);
    for (int i = 0; i < count; i++) {
        const double position = metres[i] * frequency + offset, rounded = (position - 0.5) + 0x1.8p52;
        const float fraction = (float)(position - (rounded - 0x1.8p52));
        uint64_t bits;
        memcpy(&bits, &rounded, sizeof bits);
        axis->cell[i] = (uint32_t)bits + whole_cells;
        axis->fraction[i] = fraction;
    }
    for (int i = 0; i < count; i += LANES) /* for positions past 2^51 */
        FLOATS_AT(axis->fraction + i) = minimum(maximum(FLOATS_AT(axis->fraction + i), splat(0)), splat(1));
}

INLINE double row_frequency(trn_noise_kind kind, const trn_noise_octave *octave) {
    return kind == TRN_NOISE_SIMPLEX ? octave->frequency / row_pitch : octave->frequency;
}

static int padded(int count, int multiple) {
    return (int)trn_divide_up(count, multiple) * multiple;
}

static void place_cells(const trn_noise_cells *cells, const trn_noise_group *group, trn_noise_tables *tables) {
    const int columns = padded(cells->width, BLOCK), rows = padded(cells->height, LANES);
    double column_x[TRN_NOISE_SIDE], column_y[TRN_NOISE_SIDE];
    for (int i = 0; i < columns; i++) {
        column_x[i] = (cells->first_column + i) * cells->column_step.x;
        column_y[i] = (cells->first_column + i) * cells->column_step.y;
    }
    for (int o = 0; o < group->count; o++) {
        const trn_noise_octave *octave = &group->octaves[o];
        const double down = row_frequency(group->kind, octave);
        place(&tables[o].column_x, columns, column_x, octave->frequency, trn_hash(octave->key, 0));
        place(&tables[o].row_y, rows, cells->row_y, down, trn_hash(octave->key, 1));
        if (cells->rotated) {
            place(&tables[o].column_y, columns, column_y, down, 0);
            place(&tables[o].row_x, rows, cells->row_x, octave->frequency, 0);
        }
    }
}

/* The sums of up to BLOCK cells; a row may end part of the way through them. */
INLINE void load_sums(const trn_noise_group *group, const float *out, int count, floats *sums) {
    float part[BLOCK];
    if (group->continues && count < BLOCK) {
        memset(part, 0, sizeof part);
        out = memcpy(part, out, (size_t)count * sizeof *out);
    }
    for (ptrdiff_t u = 0; u < UNROLL; u++)
        sums[u] = group->continues ? FLOATS_AT(out + u * LANES) : splat(group->base);
}

INLINE void store_sums(float *out, int count, const floats *sums) {
    float part[BLOCK], *target = count < BLOCK ? part : out;
    for (ptrdiff_t u = 0; u < UNROLL; u++)
        FLOATS_AT(target + u * LANES) = sums[u];
    if (count < BLOCK)
        memcpy(out, part, (size_t)count * sizeof *out);
}

/* The columns from `left` to `right`, few enough that their terms stay in the first-level cache. */
typedef struct {
    int left, right;
} strip;

INLINE void tabulate_terms(trn_noise_kind kind, trn_noise_tables *table, strip columns, uint32_t row) {
    for (int x = columns.left; x < padded(columns.right, BLOCK); x += LANES) {
        const terms found = terms_of(kind, UINTS_AT(table->column_x.cell + x), FLOATS_AT(table->column_x.fraction + x),
                                     row + (uints){0});
        for (int t = 0; t < term_count(kind); t++)
            FLOATS_AT(table->terms[row & 1][t] + x) = found.of[t];
    }
}

/* Brings the tabulated terms up to raster row `y`, keeping a lattice row that is still in use. */
INLINE void follow_lattice(trn_noise_kind kind, trn_noise_tables *table, strip columns, int y) {
    const uint32_t row = table->row_y.cell[y], moved = y == 0 ? 2 : row - table->row_y.cell[y - 1];
    if (moved != 0 && moved != 1)
        tabulate_terms(kind, table, columns, row);
    if (moved != 0 && moved != UINT32_MAX)
        tabulate_terms(kind, table, columns, row + 1);
}

INLINE void tabulate_weights(trn_noise_kind kind, trn_noise_form form, const trn_noise_octave *octave, int height,
                             trn_noise_tables *table) {
    for (int y = 0; y < height; y += LANES) {
        const weights found = weights_of(kind, FLOATS_AT(table->row_y.fraction + y),
                                         FLOATS_AT(octave->amplitude + y) * gain_of(kind, form));
        for (int w = 0; w < weight_count(kind); w++)
            FLOATS_AT(table->row_weights[w] + y) = found.of[w];
    }
}

INLINE void add_octave(trn_noise_kind kind, trn_noise_form form, const trn_noise_tables *table, float amplitude, int x,
                       int y, floats *sums) {
    const uint32_t odd = table->row_y.cell[y] & 1;
    weights weight;
    for (int w = 0; w < weight_count(kind); w++)
        weight.of[w] = splat(table->row_weights[w][y]);
#pragma GCC unroll 4
    for (ptrdiff_t u = 0; u < UNROLL; u++) {
        terms before, after;
        for (int t = 0; t < term_count(kind); t++) {
            before.of[t] = FLOATS_AT(table->terms[odd][t] + x + u * LANES);
            after.of[t] = FLOATS_AT(table->terms[odd ^ 1][t] + x + u * LANES);
        }
        sums[u] = accumulate(kind, form, sums[u], value_of(kind, &before, &after, &weight), amplitude);
    }
}

INLINE void add_by_rows(trn_noise_kind kind, trn_noise_form form, const trn_noise_cells *cells,
                        const trn_noise_group *group, trn_noise_tables *tables, float *out, ptrdiff_t stride) {
    const int count = group->count, strip_width = kind == TRN_NOISE_PERLIN ? PERLIN_STRIP : SIMPLEX_STRIP;
    for (int o = 0; o < count; o++)
        tabulate_weights(kind, form, &group->octaves[o], cells->height, &tables[o]);
    for (int left = 0; left < cells->width; left += strip_width) {
        const strip columns = {left, TRN_MIN(left + strip_width, cells->width)};
        float *row = out;
        for (int y = 0; y < cells->height; y++, row += stride) {
            for (int o = 0; o < count; o++)
                follow_lattice(kind, &tables[o], columns, y);
            for (int x = columns.left; x < columns.right; x += BLOCK) {
                for (int ahead = 0; y + PREFETCH_ROWS < cells->height && ahead < BLOCK; ahead += 16)
                    __builtin_prefetch(row + PREFETCH_ROWS * stride + x + ahead, 1);
                floats sums[UNROLL];
                load_sums(group, row + x, cells->width - x, sums);
                for (int o = 0; o < count; o++)
                    add_octave(kind, form, &tables[o], group->octaves[o].amplitude[y], x, y, sums);
                store_sums(row + x, cells->width - x, sums);
            }
        }
    }
}

typedef struct {
    uints cell;
    floats fraction;
} spot;

INLINE spot along_row(const trn_noise_axis *axis, int x) {
    return (spot){UINTS_AT(axis->cell + x), FLOATS_AT(axis->fraction + x)};
}

INLINE spot whole_row(const trn_noise_axis *axis, int y) {
    return (spot){axis->cell[y] + (uints){0}, splat(axis->fraction[y])};
}

INLINE spot joined(spot a, spot b) {
    return (spot){a.cell + b.cell, a.fraction + b.fraction};
}

INLINE spot shifted(spot from, floats cells) {
    const floats fraction = minimum(maximum(from.fraction + cells, splat(-0x1p30F)), splat(0x1p30F));
    const ints whole = floor_to_ints(fraction);
    return (spot){from.cell + (uints)whole, fraction - to_floats(whole)};
}

INLINE void add_by_cells(trn_noise_kind kind, const trn_noise_cells *cells, const trn_noise_group *group,
                         const trn_noise_tables *tables, float *out, ptrdiff_t stride) {
    for (int y = 0; y < cells->height; y++, out += stride)
        for (int x = 0; x < cells->width; x += BLOCK) {
            floats sums[UNROLL];
            load_sums(group, out + x, cells->width - x, sums);
            for (int o = 0; o < group->count; o++) {
                const trn_noise_octave *octave = &group->octaves[o];
                const float across = (float)octave->frequency, down = (float)row_frequency(kind, octave);
                const floats gain = splat(octave->amplitude[y] * gain_of(kind, group->form));
                for (int u = 0; u < UNROLL; u++) {
                    const int column = x + u * LANES, cell = y * TRN_NOISE_SIDE + column;
                    spot at_x = along_row(&tables[o].column_x, column), at_y = whole_row(&tables[o].row_y, y);
                    if (cells->rotated) {
                        at_x = joined(at_x, whole_row(&tables[o].row_x, y));
                        at_y = joined(at_y, along_row(&tables[o].column_y, column));
                    }
                    at_x = shifted(at_x, cells->shift_x ? FLOATS_AT(cells->shift_x + cell) * across : splat(0));
                    at_y = shifted(at_y, cells->shift_y ? FLOATS_AT(cells->shift_y + cell) * down : splat(0));
                    const terms before = terms_of(kind, at_x.cell, at_x.fraction, at_y.cell);
                    const terms after = terms_of(kind, at_x.cell, at_x.fraction, at_y.cell + 1);
                    const weights weight = weights_of(kind, at_y.fraction, gain);
                    sums[u] = accumulate(kind, group->form, sums[u], value_of(kind, &before, &after, &weight),
                                         octave->amplitude[y]);
                }
            }
            store_sums(out + x, cells->width - x, sums);
        }
}

/* Each call below is inlined with constants, which takes every choice out of the inner loops. */
INLINE void add(trn_noise_kind kind, const trn_noise_cells *cells, const trn_noise_group *group,
                trn_noise_tables *tables, float *out, ptrdiff_t stride) {
    if (cells->rotated || cells->shift_x)
        add_by_cells(kind, cells, group, tables, out, stride);
    else if (group->form == TRN_FORM_PLAIN)
        add_by_rows(kind, TRN_FORM_PLAIN, cells, group, tables, out, stride);
    else if (group->form == TRN_FORM_RIDGED)
        add_by_rows(kind, TRN_FORM_RIDGED, cells, group, tables, out, stride);
    else
        add_by_rows(kind, TRN_FORM_BILLOW, cells, group, tables, out, stride);
}

void TRN_KERNEL(trn_noise_add)(const trn_noise_cells *cells, const trn_noise_group *group, trn_noise_tables *tables,
                               float *out, ptrdiff_t stride) {
    place_cells(cells, group, tables);
    if (group->kind == TRN_NOISE_PERLIN)
        add(TRN_NOISE_PERLIN, cells, group, tables, out, stride);
    else
        add(TRN_NOISE_SIMPLEX, cells, group, tables, out, stride);
}
