/* From a level of the pyramid to the cells of any grid. */
#ifndef TRN_PROJECTION_H
#define TRN_PROJECTION_H

#include "plot.h"

typedef struct {
    const trn_grid *grid;
    trn_anchor anchor;
    bool averaged;
    int level;
    trn_point across, down; /* a column's and a row's step, in the level's cells; `down` is nominal if geographic */
} trn_projection;

trn_projection trn_projection_for(const trn_grid *grid, bool averaged);

/* The level's cells that some of the grid's depend on. `cells` may run past the grid. */
trn_region trn_region_under(const trn_projection *projection, trn_region cells);

/* Fills `out` with `cells`, from the land under them. Returns false if memory ran out. */
bool trn_project(const trn_projection *projection, const trn_land *land, trn_region cells, float *out,
                 ptrdiff_t stride);

/* Planes of one stride, with a vector to spare at each end. */
typedef struct {
    float *safe, *wanted, *spare;
    int32_t *receivers, *donors;
    ptrdiff_t stride;
    int rows;
} trn_settling;

enum { TRN_SETTLING_SWEEPS = 6, TRN_SETTLING_HALO = TRN_SETTLING_SWEEPS + 1 };

/* Moves `safe`, in which every cell above 0 has a lower neighbour, as far towards `wanted` as keeps that so. */
TRN_DECLARE_KERNEL(void, trn_settle_heights, const trn_settling *planes);

#endif
