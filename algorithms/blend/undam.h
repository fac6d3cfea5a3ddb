/* Keeps water moving across a seam, by changing only its coarse side. */
#ifndef TRN_UNDAM_H
#define TRN_UNDAM_H

#include "corridor.h"

/* The most that a corridor and its draining take, for each of its cells. */
enum { TRN_UNDAM_BYTES = 24 };

typedef struct {
    int64_t cut_cells, filled_cells;
    float deepest_cut, deepest_fill;
    float deepest_pond; /* that a cut could not drain, since the ground beyond its reach is higher */
} trn_earthworks;

/* Puts each height that changes in `edits`, which is open. `cell_ratio` is the side of a coarse cell, and
 * `height_unit` is in metres. The corridor's fine heights are spoilt. */
trn_status trn_undam(trn_corridor *corridor, double cell_ratio, double height_unit, trn_quilt *edits,
                     trn_earthworks *works, trn_context *context);

#endif
