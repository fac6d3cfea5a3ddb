/* The coarsest level, or all of a narrow region, is solved by a banded L D L' factorisation. */
#ifndef TRN_MULTIGRID_DIRECT_H
#define TRN_MULTIGRID_DIRECT_H

#include "multigrid_level.h"

typedef struct {
    const trn_level *level;
    ptrdiff_t band;
    double *columns; /* for each unknown, 1 / D and then `band` entries of L */
    double *vector;
    int32_t *numbers; /* of the unknowns, by chunk and lane */
} trn_factors;

/* Free the factors whatever this returns. */
trn_status trn_factorise(trn_factors *factors, const trn_level *level, trn_context *context);

/* From the level's right side to its solution. */
void trn_substitute(const trn_factors *factors);

void trn_free_factors(trn_factors *factors);

#endif
