/* Poisson's equation on a ragged region of a grid, in true metres. */
#ifndef TRN_MULTIGRID_POISSON_H
#define TRN_MULTIGRID_POISSON_H

#include "multigrid.h"
#include "terrain/grid.h"

/* laplacian(u) - screening u = divergence(guidance) + source, by finite volumes on four neighbours.
 * Arrays hold width x height cells, row by row. Only what touches a free cell is read. */
typedef struct {
    int width, height;
    const trn_spacing *spacing; /* of each row */
    const uint8_t *roles;
    double *values; /* fixed values and a finite first guess, which becomes the solution */
    /* Optional guidance: the wanted u(x + 1, y) - u(x, y) and u(x, y + 1) - u(x, y). NaN counts as 0. */
    const float *east, *south;
    const double *source; /* optional, per square metre */
    double screening;     /* per square metre: u fades to 0 over 1 / sqrt(screening) metres */
    double tolerance;     /* of the residual, as a share of the first guess's; 0: 1e-8 */
    double progress_from, progress_to;
} trn_poisson;

/* Without screening, a part that touches no fixed cell keeps the first guess at its first cell.
 * The bits do not depend on threads or CPU. `iterations` may be NULL. */
trn_status trn_solve_poisson(const trn_poisson *problem, int *iterations, trn_context *context);

/* About the most that a solve allocates, for planning. */
double trn_poisson_bytes(double cells, double free_cells);

#endif
