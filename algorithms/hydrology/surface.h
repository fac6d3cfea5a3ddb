/* What the hydrology shares: the planes of its sheet, and the eight neighbours of a cell. */
#ifndef TRN_SURFACE_H
#define TRN_SURFACE_H

#include "sheet.h"

#include <math.h>

/* An operation's own planes follow these. Names that share a number are used by one stage after another. */
enum {
    TRN_HEIGHT,            /* float: the DEM */
    TRN_LEVEL,             /* float: the DEM with its depressions filled */
    TRN_SHORE,             /* uint16: while filling, where on its block's frame a cell spills to */
    TRN_DRAG = TRN_SHORE,  /* uint16: the cost of crossing a flat cell, as the upper half of a float */
    TRN_ORDER = TRN_SHORE, /* uint16: a block's cells from downstream to upstream */
    TRN_DISTANCE,          /* float: the cost of the way off a flat */
    TRN_DIRECTION,         /* uint8 */
    TRN_SURFACE_PLANES
};

/* Neighbours are numbered clockwise from the east, so `d ^ 4` is the opposite of `d`. */
enum { TRN_NEIGHBOURS = 8 };
static const int trn_step_x[TRN_NEIGHBOURS] = {1, 1, 0, -1, -1, -1, 0, 1};
static const int trn_step_y[TRN_NEIGHBOURS] = {0, 1, 1, 1, 0, -1, -1, -1};

static inline ptrdiff_t trn_step(int direction, ptrdiff_t stride) {
    return trn_step_y[direction] * stride + trn_step_x[direction];
}

/* The distances from a cell to its neighbours, in metres. */
typedef struct {
    float to[TRN_NEIGHBOURS];
} trn_lengths;

static inline trn_lengths trn_lengths_at(const trn_grid *grid, int row) {
    const trn_spacing cell = trn_grid_spacing(grid, row);
    const float x = (float)cell.x, y = (float)cell.y, diagonal = (float)sqrt(cell.x * cell.x + cell.y * cell.y);
    return (trn_lengths){{x, diagonal, y, diagonal, x, diagonal, y, diagonal}};
}

static inline double trn_cell_area(const trn_grid *grid, int row) {
    const trn_spacing cell = trn_grid_spacing(grid, row);
    return cell.x * cell.y;
}

/* Whether a cell of a plane of heights lies on the edge of the grid or beside nodata, where water can leave. */
static inline bool trn_on_margin(const float *cell, ptrdiff_t stride) {
    bool found = false;
    for (int d = 0; d < TRN_NEIGHBOURS; d++)
        found |= isnan(cell[trn_step(d, stride)]);
    return found;
}

/* Reads the job's first input into TRN_HEIGHT. */
trn_status trn_load_heights(trn_sheet *sheet, double share);

#endif
