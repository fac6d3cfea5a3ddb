#ifndef TRN_SPREAD_KERNEL_H
#define TRN_SPREAD_KERNEL_H

#include "cpu.h"
#include "surface.h"

/* Lowers the costs of a block until none can be lowered: those in TRN_DISTANCE if `gradient` is 0, and otherwise those
 * in TRN_LEVEL. Unless it is `unseen`, only the cells around it have changed. Returns a bit for each neighbouring
 * block, by direction, that a changed cell touches. */
TRN_DECLARE_KERNEL(unsigned, trn_relax_block, const trn_block *block, float gradient, bool unseen);

#endif
