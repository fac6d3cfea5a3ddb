#include "route.h"

#include "levels.h"
#include "reporting.h"
#include "route_kernel.h"
#include "spread.h"

void trn_plan_route(const trn_grid *grid, trn_sheet_plan *plan) {
    trn_plan_levels(grid, plan);
    trn_plan_spread(grid, plan);
    plan->cell_bytes[TRN_DISTANCE] = sizeof(float);
    plan->cell_bytes[TRN_DIRECTION] = sizeof(uint8_t);
}

trn_status trn_route(trn_sheet *sheet, trn_routing routing, double share) {
    const unsigned level = TRN_BIT(TRN_LEVEL),
                   flats = TRN_BIT(TRN_DRAG) | TRN_BIT(TRN_DISTANCE) | TRN_BIT(TRN_DIRECTION);
    const trn_pass down_slopes = {TRN_DISPATCH(trn_direct_slopes), TRN_BIT(TRN_HEIGHT) | level, flats,
                                  .share = 0.1 * share};
    const trn_pass over_flats = {TRN_DISPATCH(trn_direct_flats), level | flats, TRN_BIT(TRN_DIRECTION),
                                 .share = 0.05 * share};
    TRN_TRY(trn_find_levels(sheet, 0.4 * share));
    TRN_TRY(trn_sheet_pass(sheet, &down_slopes, &routing));
    TRN_TRY(trn_spread_over_flats(sheet, 0.45 * share));
    return trn_sheet_pass(sheet, &over_flats, NULL);
}

void trn_report_sea(trn_report *report, double sea_level, int64_t cells) {
    trn_report_integer(report, "sea_cells", cells);
    if (isnan(sea_level) && cells > 0)
        trn_report_assumption(report, "flat ground at exactly 0 is the sea, where rivers end (option sea-level)");
}
