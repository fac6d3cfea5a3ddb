/* Multiple-direction flow (Freeman 1991): a cell shares its water among all its lower neighbours, by a power of the
 * slope to each. Over flats it follows TRN_DIRECTION. */
#ifndef TRN_DISPERSAL_H
#define TRN_DISPERSAL_H

#include "cpu.h"
#include "route.h"

enum { TRN_DISPERSED = TRN_SURFACE_PLANES, TRN_AWAITED }; /* double; uint8 */

void trn_plan_dispersal(const trn_grid *grid, trn_sheet_plan *plan);

/* After trn_route: adds to each cell of TRN_DISPERSED what drains into it. */
trn_status trn_disperse(trn_sheet *sheet, float exponent, double share);

/* Raises each of `count` values to a power. The array is padded to a whole vector. */
TRN_DECLARE_KERNEL(void, trn_raise_all, float *values, int count, float exponent);

#endif
