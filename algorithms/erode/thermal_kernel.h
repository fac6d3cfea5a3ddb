/* One row of one step of thermal erosion. */
#ifndef TRN_THERMAL_KERNEL_H
#define TRN_THERMAL_KERNEL_H

#include "bed.h"

/* After the bed: the speeds to the east and the south, in quanta a step, and the softness in floats. */
enum { TRN_THERMAL_EAST = TRN_BED_PLANE + 1, TRN_THERMAL_SOUTH, TRN_THERMAL_SOFTNESS, TRN_THERMAL_PLANES };

#define TRN_THERMAL_LOOK_AHEAD 0.5F

/* Each pair is for x and y. Rates are quanta moved for a drop of one bed unit. */
typedef struct {
    float weight[2], slide[2], creep[2];
} trn_thermal_row;

TRN_DECLARE_KERNEL(void, trn_thermal_creep, const trn_sweep *sweep);

/* Returns whether anything slid. */
TRN_DECLARE_KERNEL(bool, trn_thermal_slide, const trn_sweep *sweep, float momentum);

#endif
