#include "multigrid_direct.h"

#include <stdlib.h>

#define EACH_LANE(bits, lane) \
    for (int left = (bits), (lane) = 0; left && ((lane) = __builtin_ctz((unsigned)left), true); left &= left - 1)

#define EACH_UNKNOWN(level, i, lane)                              \
    for (int32_t(i) = TRN_FIRST_CHUNK; (i) < (level)->end; (i)++) \
    EACH_LANE((level)->chunks[i].unknowns, lane)

/* Finds the band, or with `columns` set, copies the lower triangle into it. A weight of 0 goes to a spare entry,
 * since a branch on it would be unpredictable. */
static void visit_couplings(trn_factors *self) {
    const trn_level *level = self->level;
    const ptrdiff_t stride = self->band + 1, spare = level->unknown_count * stride;
    ptrdiff_t band = 0;
    for (int32_t i = TRN_FIRST_CHUNK; i < level->end; i++) {
        const trn_chunk *chunk = &level->chunks[i];
        const int32_t *numbers = self->numbers + (ptrdiff_t)i * TRN_CHUNK;
        for (int k = 0; k < level->points && chunk->unknowns; k++) {
            if (trn_point_y[k] < 0 || (trn_point_y[k] == 0 && trn_point_x[k] < 0))
                continue;
            const ptrdiff_t slot = level->slots[trn_place(level, chunk->column, chunk->y + trn_point_y[k])];
            const int32_t *others = self->numbers + slot * TRN_CHUNK + trn_point_x[k];
            const double *weights = trn_stencil(level, chunk)[k];
            for (int lane = 0; lane < TRN_CHUNK; lane++) {
                const ptrdiff_t coupled = weights[lane] != 0, after = others[lane] - numbers[lane];
                if (self->columns)
                    self->columns[spare + coupled * (numbers[lane] * stride + after - spare)] = weights[lane];
                band = TRN_MAX(band, coupled * after);
            }
        }
    }
    self->band = band;
}

static inline void subtract(double *restrict from, const double *restrict values, double factor, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++)
        from[i] -= factor * values[i];
}

/* An unknown whose pivot has cancelled repeats earlier ones, and is left at 0. */
static void eliminate(const trn_factors *self) {
    const ptrdiff_t stride = self->band + 1;
    for (ptrdiff_t i = 0; i < self->level->unknown_count; i++)
        self->vector[i] = self->columns[i * stride];
    for (ptrdiff_t i = 0; i < self->level->unknown_count; i++) {
        double *column = self->columns + i * stride;
        ptrdiff_t last = self->band;
        while (last > 0 && column[last] == 0)
            last--;
        column[0] = column[0] > 1e-11 * self->vector[i] ? 1 / column[0] : 0;
        for (ptrdiff_t j = 1; j <= last; j++) {
            const double multiplier = column[j] * column[0];
            subtract(column + j * stride, column + j, multiplier, last + 1 - j);
            column[j] = multiplier;
        }
    }
}

trn_status trn_factorise(trn_factors *factors, const trn_level *level, trn_context *context) {
    *factors = (trn_factors){level, .numbers = calloc(((size_t)level->end + 1) * TRN_CHUNK, sizeof(int32_t))};
    if (!factors->numbers)
        return trn_out_of_memory(context);
    int32_t count = 0;
    EACH_UNKNOWN(level, i, lane) {
        factors->numbers[(ptrdiff_t)i * TRN_CHUNK + lane] = count++;
    }
    visit_couplings(factors);
    const size_t entries = (size_t)count * (size_t)(factors->band + 1);
    factors->columns = calloc(entries + (size_t)(count + factors->band + 1), sizeof(double));
    if (!factors->columns)
        return trn_out_of_memory(context);
    factors->vector = factors->columns + entries;
    visit_couplings(factors);
    eliminate(factors);
    return TRN_OK;
}

void trn_substitute(const trn_factors *factors) {
    const trn_level *level = factors->level;
    const ptrdiff_t band = factors->band;
    double *vector = factors->vector;
    ptrdiff_t n = 0;
    EACH_UNKNOWN(level, i, lane) {
        vector[n++] = level->right_side[i][lane];
    }
    for (ptrdiff_t i = 0; i < n; i++)
        subtract(vector + i + 1, factors->columns + i * (band + 1) + 1, vector[i], band);
    while (n-- > 0) {
        const double *column = factors->columns + n * (band + 1);
        double sum = vector[n] * column[0];
        for (ptrdiff_t j = band; j > 0; j--)
            sum -= column[j] * vector[n + j];
        vector[n] = sum;
    }
    EACH_UNKNOWN(level, i, lane) {
        level->solution[i][lane] = vector[++n];
    }
}

void trn_free_factors(trn_factors *factors) {
    free(factors->columns);
    free(factors->numbers);
}
