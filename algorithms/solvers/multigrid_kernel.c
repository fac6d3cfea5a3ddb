/* The passes of a cycle and of an iteration. */
#include "multigrid_lanes.h"

INLINE doubles product(const trn_level *level, int points, const trn_chunk *chunk, trn_lanes *vector, int lane) {
    const int32_t *slot = level->slots + trn_place(level, chunk->column, chunk->y);
    trn_lanes *weights = trn_stencil(level, chunk);
    doubles sums[2] = {0};
    UNROLLED
    for (int k = 0; k < points; k++) {
        const double *row = (const double *)(vector + slot[trn_point_y[k] * level->pitch]);
        sums[k & 1] += DOUBLES_AT(weights[k] + lane) * DOUBLES_AT(row + lane + trn_point_x[k]);
    }
    return sums[0] + sums[1];
}

INLINE void sweep_as(const trn_sweep *sweep, int64_t strip, trn_sweep_kind kind, int points) {
    const trn_level level = *sweep->level;
    trn_lanes *in = sweep->in, *out = sweep->out;
    const double factor = sweep->factor;
    doubles sums[TRN_CHUNK / WIDE] = {0};
    TRN_EACH_CHUNK(&level, strip, i) {
        const trn_chunk chunk = level.chunks[i];
        UNROLLED
        EACH_VECTOR(lane) {
            doubles right = DOUBLES_AT(level.right_side[i] + lane), result, term = {0};
            const doubles here = DOUBLES_AT(in[i] + lane);
            const doubles damping = factor * DOUBLES_AT(trn_stencil(&level, &chunk)[level.points] + lane);
            switch (kind) {
            case TRN_START: result = damping * right; break;
            case TRN_RELAX:
                result = here + damping * (right - product(&level, points, &chunk, in, lane));
                term = result * right;
                break;
            case TRN_RESIDUAL: result = right - product(&level, points, &chunk, in, lane); break;
            case TRN_PRODUCT:
                result = product(&level, points, &chunk, in, lane);
                term = result * here;
                break;
            case TRN_TURN:
                result = here + factor * DOUBLES_AT(out[i] + lane);
                term = result * result;
                break;
            default:
                result = DOUBLES_AT(out[i] + lane) + factor * here;
                right -= factor * DOUBLES_AT(level.spare[i] + lane);
                DOUBLES_AT(level.right_side[i] + lane) = right;
                term = right * right;
            }
            DOUBLES_AT(out[i] + lane) = result;
            sums[lane / WIDE] += term;
        }
    }
    double total = 0;
    UNROLLED
    for (int lane = 0; lane < TRN_CHUNK; lane++)
        total += sums[lane / WIDE][lane % WIDE];
    sweep->sums[strip] = total;
}

INLINE void sweep_with_stencil(const trn_sweep *sweep, int64_t strip, trn_sweep_kind kind) {
    switch (sweep->level->points) {
    case TRN_CROSS: sweep_as(sweep, strip, kind, TRN_CROSS); break;
    case TRN_BOX: sweep_as(sweep, strip, kind, TRN_BOX); break;
    default: sweep_as(sweep, strip, kind, TRN_WIDE_BOX);
    }
}

void TRN_KERNEL(trn_sweep_strip)(void *sweep, int64_t strip, int worker) {
    (void)worker;
    switch (((const trn_sweep *)sweep)->kind) {
    case TRN_START: sweep_as(sweep, strip, TRN_START, 0); break;
    case TRN_RELAX: sweep_with_stencil(sweep, strip, TRN_RELAX); break;
    case TRN_RESIDUAL: sweep_with_stencil(sweep, strip, TRN_RESIDUAL); break;
    case TRN_PRODUCT: sweep_with_stencil(sweep, strip, TRN_PRODUCT); break;
    case TRN_TURN: sweep_as(sweep, strip, TRN_TURN, 0); break;
    case TRN_ADVANCE: sweep_as(sweep, strip, TRN_ADVANCE, 0); break;
    }
}

/* The fine rows that coarse row `y` spreads to, summed. */
INLINE void gather_rows(const trn_level *fine, int column, int y, double *sum) {
    const int32_t *slot = fine->slots + trn_place(fine, column, fine->halves_y ? 2 * y - 2 : y);
    EACH_VECTOR(lane) {
        doubles total = DOUBLES_AT(fine->spare[*slot] + lane);
        if (fine->halves_y) {
            total *= fine->spread[0];
            for (int tap = 1; tap < 4; tap++)
                total += fine->spread[tap] * DOUBLES_AT(fine->spare[slot[tap * fine->pitch]] + lane);
        }
        DOUBLES_AT(sum + lane) = total;
    }
}

void TRN_KERNEL(trn_restrict)(void *sweep, int64_t strip, int worker) {
    (void)worker;
    const trn_level fine = *((const trn_sweep *)sweep)->level, coarse = *fine.coarser;
    TRN_EACH_CHUNK(&coarse, strip, i) {
        const trn_chunk chunk = coarse.chunks[i];
        if (!fine.halves_x) {
            gather_rows(&fine, chunk.column, chunk.y, coarse.right_side[i]);
            continue;
        }
        double row[3 * TRN_CHUNK];
        for (int part = 0; part < 3; part++)
            gather_rows(&fine, 2 * chunk.column - 1 + part, chunk.y, row + part * TRN_CHUNK);
        EACH_VECTOR(lane) {
            const doubles before = DOUBLES_AT(row + TRN_CHUNK + 2 * lane - WIDE);
            const doubles low = DOUBLES_AT(row + TRN_CHUNK + 2 * lane);
            const doubles high = DOUBLES_AT(row + TRN_CHUNK + 2 * lane + WIDE);
            const doubles early = __builtin_shufflevector(before, low, HALF_SEQUENCE(WIDE - 2, 1));
            const doubles late = __builtin_shufflevector(low, high, HALF_SEQUENCE(WIDE - 2, 1));
            DOUBLES_AT(coarse.right_side[i] + lane) =
                fine.spread[0] * __builtin_shufflevector(early, late, HALF_SEQUENCE(0, 2)) +
                fine.spread[1] * __builtin_shufflevector(early, late, HALF_SEQUENCE(1, 2)) +
                fine.spread[2] * __builtin_shufflevector(low, high, HALF_SEQUENCE(0, 2)) +
                fine.spread[3] * __builtin_shufflevector(low, high, HALF_SEQUENCE(1, 2));
        }
    }
}

/* The coarse solution at fine row `y`, from coarse cell `lane` of a column on. */
INLINE doubles between_rows(const trn_level *fine, const trn_level *coarse, int column, int y, int lane) {
    const int32_t *slot = coarse->slots + trn_place(coarse, column, fine->halves_y ? y >> 1 : y);
    const doubles upper = DOUBLES_AT((const double *)(coarse->solution + *slot) + lane);
    if (!fine->halves_y)
        return upper;
    const doubles lower = DOUBLES_AT((const double *)(coarse->solution + slot[coarse->pitch]) + lane);
    return fine->spread[2 + (y & 1)] * upper + fine->spread[y & 1] * lower;
}

void TRN_KERNEL(trn_prolong)(void *sweep, int64_t strip, int worker) {
    (void)worker;
    const trn_level fine = *((const trn_sweep *)sweep)->level, coarse = *fine.coarser;
    TRN_EACH_CHUNK(&fine, strip, i) {
        const trn_chunk chunk = fine.chunks[i];
        EACH_VECTOR(lane) {
            doubles change;
            if (fine.halves_x) {
                const int first = (chunk.column & 1) * (TRN_CHUNK / 2) + lane / 2;
                const doubles left = between_rows(&fine, &coarse, chunk.column >> 1, chunk.y, first);
                const doubles right = between_rows(&fine, &coarse, chunk.column >> 1, chunk.y, first + 1);
                change = __builtin_shufflevector(fine.spread[2] * left + fine.spread[0] * right,
                                                 fine.spread[3] * left + fine.spread[1] * right, INTERLEAVED);
            } else {
                change = between_rows(&fine, &coarse, chunk.column, chunk.y, lane);
            }
            DOUBLES_AT(fine.solution[i] + lane) += only(chunk.unknowns >> lane, change);
        }
    }
}
