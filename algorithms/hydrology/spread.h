/* Shortest paths over a whole sheet. Each block runs Dijkstra's algorithm from what the cells around it hold, and
 * wakes the blocks that it can improve. The costs that this settles on are unique, so the order cannot matter. */
#ifndef TRN_SPREAD_H
#define TRN_SPREAD_H

#include "surface.h"

void trn_plan_spread(const trn_grid *grid, trn_sheet_plan *plan);

/* TRN_DRAG holds the upper half of a float, and 0 where a cell is not flat. */
static inline float trn_drag_of(uint16_t half) {
    const uint32_t bits = (uint32_t)half << 16;
    float drag;
    memcpy(&drag, &bits, sizeof drag);
    return drag;
}

/* `value + rise`, or the next float up if that would be lost in rounding. It is never subnormal, which other
 * programs may take for zero. */
static inline float trn_risen(float value, float rise) {
    const float sum = value + rise;
    return sum > value ? sum : value + TRN_MAX(fabsf(value) * 0x1.000002p-24F, 0x1p-100F);
}

/* Lowers TRN_DISTANCE of each flat cell from infinity to the cost of its way to one at its level that is not flat. */
trn_status trn_spread_over_flats(trn_sheet *sheet, double share);

/* Sets TRN_LEVEL to the lowest surface at or above TRN_HEIGHT that falls to the margin with this gradient. */
trn_status trn_spread_gradient(trn_sheet *sheet, float gradient, double share);

#endif
