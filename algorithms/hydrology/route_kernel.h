#ifndef TRN_ROUTE_KERNEL_H
#define TRN_ROUTE_KERNEL_H

#include "cpu.h"
#include "route.h"

/* Directs the cells that have a lower neighbour, and readies the flat ones for trn_spread_over_flats. */
TRN_DECLARE_KERNEL(void, trn_direct_slopes, const trn_block *block, void *routing);

/* Directs the flat ones, once their distances are known. */
TRN_DECLARE_KERNEL(void, trn_direct_flats, const trn_block *block, void *unused);

#endif
