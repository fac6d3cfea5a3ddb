/* The frame that covers several DEMs, on the cells of one of them. */
#ifndef TRN_COVER_H
#define TRN_COVER_H

#include "further_dem.h"

typedef struct {
    int grid;
    double margin;
    const char *extent;
} trn_cover;

extern const trn_parameter trn_cover_parameters[];

/* The first DEM is the coarse one. Sets `result` to a DEM with no dataset: the frame, with the unit and nodata of the
 * DEM whose cells it has. */
trn_status trn_cover_dems(const trn_cover *cover, const trn_further_dem *dems, int count, trn_dem *result,
                          trn_report *report, trn_context *context);

#endif
