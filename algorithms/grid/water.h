/* Standing water in a DEM. Surveys flatten lakes and the sea, so it is ground that is exactly level. */
#ifndef TRN_WATER_H
#define TRN_WATER_H

#include "terrain/grid.h"

/* Sets the bits `water` in the flags of every cell of a level 5 x 5 block, and of every cell at exactly 0
 * beside another such, which finds narrow inlets, and of every cell at or below `sea_level` unless that is NaN.
 * Sets `shore` within two cells of those. `flags` starts at the corner
 * of `cells`. The result for a cell depends on the DEM within 6 cells of it. */
void trn_flag_water(trn_raster dem, float sea_level, trn_window cells, uint32_t *flags, ptrdiff_t stride,
                    uint32_t water, uint32_t shore);

#endif
