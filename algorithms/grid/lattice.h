/* Where cells lie on the map, in a form that does not depend on a raster's extent. */
#ifndef TRN_LATTICE_H
#define TRN_LATTICE_H

#include "terrain/grid.h"

/* The grid's top-left corner, counted in cells from the map's origin. It is rounded to 1/4096 of a
 * cell, so that two extents on one lattice agree exactly despite rounding in their coordinates. */
typedef struct {
    double column, row;
} trn_anchor;

trn_anchor trn_grid_anchor(const trn_grid *grid);

/* The grid moved by some columns and rows. */
trn_grid trn_grid_shifted(const trn_grid *grid, double columns, double rows);

/* Generators work on a plane in metres that keeps shapes true: the map itself if it is projected, and
 * its Mercator image if it is geographic. Cell (i, j) lies at the sum of its column's and its row's
 * point. */
typedef struct {
    double x, y;
} trn_point;

typedef struct {
    trn_point point;
    double scale; /* metres on the ground to one metre of the plane */
} trn_plane_row;

trn_point trn_plane_column_step(const trn_grid *grid); /* column i lies at (anchor.column + i + 0.5) steps */
trn_plane_row trn_plane_row_at(const trn_grid *grid, trn_anchor anchor, int row);

/* For generators that need one scale over a whole region: bands of latitude, in each of which a row's scale is within
 * about 5% of the band's. Band 0 has a scale of 1. */
typedef struct {
    int band;
    double onward; /* rises from 0 to 1 across the band's last tenth, towards the pole */
} trn_band;

trn_band trn_band_at(double scale);
double trn_band_scale(int band);

static inline bool trn_grid_is_rotated(const trn_grid *grid) {
    return grid->transform[2] != 0 || grid->transform[4] != 0;
}

/* Refuses a grid that is empty, degenerate, past a pole, or too far out to count its cells exactly. */
trn_status trn_grid_check(const trn_grid *grid, trn_context *context);

#endif
