/* Filling depressions: the level of a cell is the lowest at which water could run from it to the margin. */
#ifndef TRN_LEVELS_H
#define TRN_LEVELS_H

#include "surface.h"

/* Adds what filling needs to a plan. */
void trn_plan_levels(const trn_grid *grid, trn_sheet_plan *plan);

/* Sets TRN_LEVEL from TRN_HEIGHT. A cell that is not raised keeps its bits. */
trn_status trn_find_levels(trn_sheet *sheet, double share);

#endif
