/* Shallow water and its sediment, for one pipe or one cell in each lane. Depths are in metres, drops in bed units and
 * sediment in quanta. A velocity is the share of the upstream cell's water that passes in a step.
 *
 * Water runs through pipes between neighbours, driven by the slope of its surface (Mei, Decaudin and Hu 2007). A cell
 * has eight, since with four the channels follow the grid. The water cuts by its stream power, and sediment settles
 * out of it at a fixed speed (Davy and Lague 2009). */
#ifndef TRN_PIPE_LAW_H
#define TRN_PIPE_LAW_H

#include "pipe_kernel.h"
#include "stencil_law.h"

/* Past the depth whose waves would outrun a step, gravity and friction are weakened alike: waves slow down, and steady
 * flow stays as it is. */
INLINE floats weakening(floats depth, float deep) {
    return deep / maximum(depth, splat(deep));
}

/* The velocity in a pipe before friction. */
INLINE floats accelerate(floats velocity, uints here, uints there, floats depth_drop, floats weakened, float unit,
                         float pull) {
    return only(~has(here | there, TRN_BED_OUTLET),
                velocity + (difference(here, there) * unit + depth_drop) * (weakened * pull));
}

/* The share of the velocities out of a cell that friction leaves. It solves the Darcy-Weisbach law implicitly, so
 * it is stable on the thinnest film. `leaving` is their sum, which is held below the limit of a step. */
INLINE floats after_friction(floats depth, floats speed, floats leaving, float drag, float per_deep) {
    const floats column = depth * maximum(depth * per_deep, splat(1));
    const floats resisted = column + square_root(column * (column + speed * (4 * drag)) + 1e-30F);
    return only(depth > 1e-12F, 2 * column / maximum(resisted, column * leaving * (2 / TRN_PIPE_FASTEST)));
}

/* The greater of the drops to two neighbours. Outlets have no height to go by. */
INLINE floats fall_to(uints bed, uints one, uints other) {
    const ints first = ~has(one, TRN_BED_OUTLET) & (ints)(bed - one),
               second = ~has(other, TRN_BED_OUTLET) & (ints)(bed - other);
    return maximum(to_floats(first), to_floats(second));
}

/* K * sqrt(discharge) * slope, but never so much of the steepest fall that it digs a pit. */
INLINE floats cut_by(floats discharge, floats fall, floats softness, float power) {
    return minimum(square_root(discharge) * power, splat(0.125F / TRN_BED_QUANTUM)) * fall * softness;
}

/* What settles in a step, in which grains sink by `sinking` metres. At least the share `drying` does. Water that has
 * all but stopped drops its load soon, however deep it is, so ponds fill from their deltas. */
INLINE floats settled_from(floats sediment, floats depth, floats outflow, float sinking, float drying) {
    const floats stilled = 0.0625F - outflow * 0.4F;
    return sediment * maximum(maximum(sinking / (depth + (sinking + 1e-20F)), stilled), splat(drying));
}

/* What goes through a pipe, of something that the water carries. */
INLINE floats upwind(floats velocity, floats here, floats there) {
    return velocity * choose(velocity > 0, here, there);
}

/* Banks slide where the ground was worked, so that channels are wider than a cell. */
INLINE ints bank_slide(uints here, uints there, floats worked, float rate) {
    const floats share = minimum(worked * rate, splat(0.125F / TRN_BED_QUANTUM));
    return ~has(here | there, TRN_BED_FLAGS) & to_ints(difference(here, there) * share);
}

#endif
