#include "multigrid_direct.h"
#include "multigrid_kernel.h"
#include "parallel.h"
#include "portable_math.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LEVELS = 64, MOST_ITERATIONS = 2000, MOST_STEPS = 8 };

/* Relaxation is a Chebyshev polynomial in the l1-scaled operator, whose eigenvalues are at most 1. Unlike
 * Gauss-Seidel it has no order of cells, so it vectorises and threads freely. */
typedef struct {
    double spread[4]; /* B-splines: a fourth-order energy needs a coarse surface without kinks */
    int steps;
    double lowest; /* the least eigenvalue that relaxation damps */
    int narrow;    /* a level with no more unknowns in a row is solved directly */
} scheme;

static const scheme second_order = {{0.5, 1, 0.5, 0}, 2, 0.2, 16};
static const scheme fourth_order = {{0.25, 0.75, 0.75, 0.25}, 2, 0.06, 20};

typedef struct {
    const trn_system *system;
    const scheme *scheme;
    double dampings[MOST_STEPS];
    trn_level levels[MOST_LEVELS];
    int depth;
    trn_factors factors;
    double *sums;
} solver;

double trn_system_bytes(int points, double cells, double chunk_cells) {
    const double finest = 8.0 * (points + 6) + 2, coarser = 8.0 * (TRN_MAX(points, TRN_BOX) + 4) + 2;
    return cells + chunk_cells * (finest + 0.6 * coarser) + 65536;
}

static double sweep(const solver *self, const trn_level *level, trn_sweep_kind kind, trn_lanes *in, trn_lanes *out,
                    double factor) {
    trn_sweep pass = {level, kind, in, out, factor, self->sums};
    trn_parallel_for(level->threads, trn_strip_count(level), TRN_DISPATCH(trn_sweep_strip), &pass);
    double sum = 0;
    for (int64_t strip = 0; strip < trn_strip_count(level); strip++)
        sum += self->sums[strip];
    return sum;
}

static double relax(const solver *self, trn_level *level, int first_step) {
    double product = 0;
    for (int step = first_step; step < self->scheme->steps; step++) {
        trn_lanes *relaxed = level->spare;
        product = sweep(self, level, TRN_RELAX, level->solution, relaxed, self->dampings[step]);
        level->spare = level->solution;
        level->solution = relaxed;
    }
    return product;
}

/* Improves the level's solution, or with `afresh` makes one. Returns its product with the right side. */
static double cycle(const solver *self, trn_level *level, bool afresh) {
    trn_level *coarser = level->coarser;
    if (!coarser) {
        trn_substitute(&self->factors);
        return 0;
    }
    if (afresh)
        sweep(self, level, TRN_START, level->right_side, level->solution, self->dampings[0]);
    relax(self, level, afresh);
    sweep(self, level, TRN_RESIDUAL, level->solution, level->spare, 0);
    trn_sweep transfer = {level};
    trn_parallel_for(level->threads, trn_strip_count(coarser), TRN_DISPATCH(trn_restrict), &transfer);
    cycle(self, coarser, true);
    /* Ragged borders make a V-cycle slower with each level. A W-cycle is not, and is cheap while levels shrink. */
    if (coarser->coarser && 2.5 * coarser->end < level->end)
        cycle(self, coarser, false);
    trn_parallel_for(level->threads, trn_strip_count(level), TRN_DISPATCH(trn_prolong), &transfer);
    return relax(self, level, 0);
}

/* Oblong cells are first halved across their short side alone, since relaxation smooths only along it. */
static trn_status build_levels(solver *self, trn_context *context) {
    trn_level *level = &self->levels[self->depth++];
    TRN_TRY(trn_finest_level(level, self->system, 2, context));
    double aspect = self->system->aspect;
    for (; level->widest > self->scheme->narrow && self->depth < MOST_LEVELS; level++) {
        TRN_TRY(trn_progress(context, self->system->progress_from));
        level->spread = self->scheme->spread;
        level->halves_x = aspect < 1.5 || level->height <= 3;
        level->halves_y = aspect > 1 / 1.5 && level->height > 3;
        aspect *= (level->halves_x ? 2.0 : 1.0) / (level->halves_y ? 2.0 : 1.0);
        TRN_TRY(trn_coarser_level(&self->levels[self->depth++], level, context));
    }
    return trn_factorise(&self->factors, level, context);
}

static void add_to_values(const solver *self, trn_lanes *change) {
    const trn_level *level = self->levels;
    for (int32_t i = TRN_FIRST_CHUNK; i < level->end; i++) {
        const trn_chunk *chunk = &level->chunks[i];
        double *values = self->system->values + (ptrdiff_t)chunk->y * level->width + chunk->column * TRN_CHUNK;
        for (int lane = 0; lane < TRN_CHUNK; lane++)
            if (chunk->unknowns >> lane & 1)
                values[lane] += change[i][lane];
    }
}

/* Solves for the change to the first guess, which keeps the heights' own size out of the rounding. */
static trn_status iterate(solver *self, int *iterations, trn_context *context) {
    const trn_system *system = self->system;
    trn_level *level = self->levels;
    trn_lanes *direction = level->spare + level->end + 1, *change = direction + level->end + 1;
    const double first = sweep(self, level, TRN_ADVANCE, direction, change, 0);
    const double goal = first * system->tolerance * system->tolerance;
    const double least_step = system->precision * system->precision * (double)level->unknown_count;
    if (!isfinite(first))
        return trn_fail(context, TRN_BAD_INPUT, "the heights to solve from are not all finite");
    for (double residual = first, former = INFINITY; residual > goal;) {
        const double done = (double)*iterations / (*iterations + 4);
        TRN_TRY(trn_progress(context, system->progress_from + done * (system->progress_to - system->progress_from)));
        if (++*iterations > MOST_ITERATIONS)
            return trn_fail(context, TRN_INTERNAL_ERROR, "the solver did not converge");
        const double product = cycle(self, level, true);
        const double length = sweep(self, level, TRN_TURN, level->solution, direction, product / former);
        const double curvature = sweep(self, level, TRN_PRODUCT, direction, level->spare, 0);
        if (!(product > 0 && curvature > 0))
            break; /* only rounding is left */
        const double step = product / curvature;
        residual = sweep(self, level, TRN_ADVANCE, direction, change, step);
        former = product;
        if (step * step * length < least_step)
            break;
    }
    add_to_values(self, change);
    return TRN_OK;
}

static trn_status solve(solver *self, int *iterations, trn_context *context) {
    TRN_TRY(build_levels(self, context));
    if (self->depth == 1) {
        trn_substitute(&self->factors);
        add_to_values(self, self->levels->solution);
        return TRN_OK;
    }
    const scheme *chosen = self->scheme;
    for (int step = 0; step < chosen->steps; step++) {
        const double root = trn_cos(TRN_PI * (step + 0.5) / chosen->steps);
        self->dampings[step] = 2 / (1 + chosen->lowest + (1 - chosen->lowest) * root);
    }
    int64_t strips = 1;
    for (int i = 0; i < self->depth; i++)
        strips = TRN_MAX(strips, trn_strip_count(&self->levels[i]));
    self->sums = malloc((size_t)strips * sizeof *self->sums);
    return self->sums ? iterate(self, iterations, context) : trn_out_of_memory(context);
}

trn_status trn_solve_system(const trn_system *system, int *iterations, trn_context *context) {
    solver self = {system, system->points == TRN_CROSS ? &second_order : &fourth_order};
    int count = 0;
    const trn_status status = solve(&self, &count, context);
    if (iterations)
        *iterations = count;
    for (int i = 0; i < self.depth; i++)
        trn_free_level(&self.levels[i]);
    trn_free_factors(&self.factors);
    free(self.sums);
    return status;
}
