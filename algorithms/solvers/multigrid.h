/* Conjugate gradients, preconditioned by Galerkin multigrid, for symmetric stencils on a ragged region of a grid. */
#ifndef TRN_MULTIGRID_H
#define TRN_MULTIGRID_H

#include "terrain/context.h"

/* The role of a cell. */
enum {
    TRN_CELL_ABSENT, /* nothing crosses to it, nor over the edge of the arrays: a Neumann border */
    TRN_CELL_FIXED,  /* keeps its value: a Dirichlet border */
    TRN_CELL_FREE    /* is solved for */
};

/* Equations are made and kept for this many cells of a row at a time. */
enum { TRN_CHUNK = 8 };
typedef double trn_lanes[TRN_CHUNK];

/* A stencil is the first 5, 9 or 25 of these points. */
enum { TRN_CROSS = 5, TRN_BOX = 9, TRN_WIDE_BOX = 25 };
static const int trn_point_x[] = {0, -1, 1, 0, 0, -1, 1, -1, 1, -2, 2, 0, 0, -1, 1, -1, 1, -2, 2, -2, 2, -2, 2, -2, 2};
static const int trn_point_y[] = {0, 0, 0, -1, 1, -1, -1, 1, 1, 0, 0, -2, 2, -2, -2, 2, 2, -1, -1, 1, 1, -2, -2, 2, 2};

static inline int trn_point_at(int x, int y) {
    static const int points[5][5] = {
        {21, 13, 11, 14, 22}, {17, 5, 3, 6, 18}, {9, 1, 0, 2, 10}, {19, 7, 4, 8, 20}, {23, 15, 12, 16, 24}};
    return points[y + 2][x + 2];
}

/* A positive definite system: of second order if its stencil is a cross, and of fourth order if it is a wide box. */
typedef struct {
    int width, height, points;
    const uint8_t *roles;
    double *values; /* fixed values and a first guess, which becomes the solution */
    /* Adds the equations of the cells from x on to zeroed arrays, on any thread. Only those of free cells are used,
     * and they give no weight to absent cells. */
    void (*equations)(const void *data, int x, int y, trn_lanes *weights, double *right_side);
    const void *data;
    double aspect;    /* a cell's width over its height */
    double tolerance; /* stops at this share of the first guess's residual, */
    double precision; /* or once a step moves the cells less than this, as a root mean square */
    double progress_from, progress_to;
} trn_system;

/* The bits do not depend on threads or CPU. `iterations` may be NULL. */
trn_status trn_solve_system(const trn_system *system, int *iterations, trn_context *context);

/* About the most that a solve allocates, given the cells of the arrays and of the chunks that hold a free cell. */
double trn_system_bytes(int points, double cells, double chunk_cells);

#endif
