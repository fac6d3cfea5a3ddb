/* Flow directions: each cell sends its water to one neighbour, and no path has a loop or ends in a pit.
 *
 * Water takes the steepest of eight ways down the filled surface. On a flat it takes the cheapest way off, where
 * deep water is cheap and banks are dear, so that a river keeps to its drowned bed. */
#ifndef TRN_ROUTE_H
#define TRN_ROUTE_H

#include "surface.h"

/* TRN_DIRECTION holds the number of a neighbour, or one of these. */
enum { TRN_LEAVES = TRN_NEIGHBOURS, TRN_SEA, TRN_FLAT, TRN_VOID = 0xFF };

typedef struct {
    float sea_level;   /* NaN: the sea is flat ground at exactly 0 */
    int flag_plane;    /* of bytes, if there are `sea_flags` */
    uint8_t sea_flags; /* more cells at which water ends */
    float
        wander; /* each slope counts as up to 1 + this times as steep, at random (after Fairfield and Leymarie 1991) */
    uint64_t seed;
} trn_routing;

#define TRN_SEA_LEVEL_PARAMETER(settings, heading)                                                                 \
    {                                                                                                              \
        .name = "sea-level", TRN_VALUE(REAL, settings, sea_level), .initial = "auto", .min = -1e6, .max = 1e6,     \
        .unit = "m", .group = (heading),                                                                           \
        .help = "Rivers end at ground this low that is open to the edge or to nodata. Auto is the level that the " \
                "file declares, or else flat ground at exactly 0"                                                  \
    }

void trn_plan_route(const trn_grid *grid, trn_sheet_plan *plan);

/* Sets TRN_LEVEL, TRN_DRAG and TRN_DIRECTION from TRN_HEIGHT. No TRN_FLAT is left. */
trn_status trn_route(trn_sheet *sheet, trn_routing routing, double share);

void trn_report_sea(trn_report *report, double sea_level, int64_t cells);

#endif
