/* The correction that bends a surface to meet a seam: it equals the misfit there, and fades to nothing over a distance.
 * Its memory follows the length of the seam, whatever that distance is. */
#ifndef TRN_MEMBRANE_H
#define TRN_MEMBRANE_H

#include "quilt.h"
#include "seam.h"

enum { TRN_MEMBRANE_LEVELS = 12 };

typedef struct {
    int count;
    struct trn_membrane_level {
        int scale; /* the side of its cells, in cells of the grid */
        trn_quilt values;
    } levels[TRN_MEMBRANE_LEVELS];
} trn_membrane;

/* `distance` is in metres. Close the membrane whatever this returns. */
trn_status trn_membrane_fit(trn_membrane *membrane, const trn_grid *grid, const trn_seam *seam, double distance,
                            trn_context *context);

/* Adds the correction to a piece of at most TRN_QUILT_SIDE a side. Where it is nothing, cells keep their values. */
void trn_membrane_add(const trn_membrane *membrane, trn_raster piece);

void trn_membrane_close(trn_membrane *membrane);

#endif
