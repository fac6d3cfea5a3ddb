/* What a DEM's file says about it, for reports. */
#ifndef TRN_DESCRIBE_H
#define TRN_DESCRIBE_H

#include "dem.h"

void trn_describe_file(const trn_dem *dem, trn_report *report);

/* Adds the DEM to the list "vertical_datums". */
void trn_describe_datum(const trn_dem *dem, trn_report *report);

#endif
