/* Shortest paths over a whole sheet. Each block lowers its costs from what the cells around it hold, and
 * wakes the blocks beside those that changed. The costs that this settles on are unique, so the order cannot matter. */
#ifndef TRN_SPREAD_H
#define TRN_SPREAD_H

#include "surface.h"

void trn_plan_spread(const trn_grid *grid, trn_sheet_plan *plan);

/* Lowers TRN_DISTANCE of each flat cell from infinity to the cost of its way to one at its level that is not flat. */
trn_status trn_spread_over_flats(trn_sheet *sheet, double share);

/* Sets TRN_LEVEL to the lowest surface at or above TRN_HEIGHT that falls to the margin with this gradient. */
trn_status trn_spread_gradient(trn_sheet *sheet, float gradient, double share);

#endif
