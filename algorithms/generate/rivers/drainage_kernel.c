/* Why no pit can form: a pinned cell lies above the next cell of its channel, and every other cell gets its
 * height by climbing from a neighbour, which can only sink afterwards. So each has a lower neighbour, and later
 * changes keep every cell between its receiver and its donors. */
#include "plot_loops.h"

/* The climb from the lower of the neighbours along each of two axes: Godunov's update for the eikonal equation,
 * with a parabola for its square root. */
INLINE floats climb(floats a, floats b, floats rise, floats per_rise) {
    const floats agreement = maximum(rise - absolute(a - b), splat(0));
    return minimum(a, b) + (rise - agreement * agreement * per_rise);
}

void TRN_KERNEL(trn_plot_grow)(trn_plot *plot, int sweeps) {
    const trn_plot s = *plot;
    /* Rivers keep enough fall that it survives in Float32 after every finer level has halved it. */
    const float least_share = fmaxf(2e-6F * (float)trn_level_cell(s.level), 0x1p-21F);
    const float least = 1e-5F * (float)trn_level_cell(s.level), share_above_cap = 0.09F;
    EACH_SWEEP(s, sweeps) {
        const float *from = (sweep == 0 ? s.pin : sweep % 2 ? s.spare : s.height) + i;
        floats lower[4];
        for (int axis = 0; axis < 4; axis++)
            lower[axis] = minimum(neighbours(from, s.stride, axis), neighbours(from, s.stride, axis + 4));
        const floats lowest = minimum(minimum(lower[0], lower[2]), minimum(lower[1], lower[3]));
        const floats rise = AT(rise), per_rise = AT(per_rise);
        floats reached = minimum(climb(lower[0], lower[2], rise, per_rise),
                                 climb(lower[1], lower[3], rise * 1.4142F, per_rise * 0.7071F));
        reached = minimum(reached, maximum(AT(cap), lowest + rise * share_above_cap));
        reached = maximum(maximum(reached, AT(floor)), lowest + (absolute(lowest) * least_share + least));
        FLOATS_AT((sweep % 2 ? s.height : s.spare) + i) = minimum(FLOATS_AT(from), reached);
    }
    end_sweeps(plot, &plot->height, sweeps);
}

/* Steepest descent, with a random weight on the diagonals so that courses do not lock to eight directions
 * (Fairfield and Leymarie 1991). A channel that the ground has not undercut keeps its course. */
void TRN_KERNEL(trn_plot_route)(trn_plot *plot) {
    trn_plot s = *plot;
    const uint64_t key = noise_key(&s, NOISE_ROUTE);
    s.spoilt++;
    EACH_VECTOR(s) {
        const ints receiver = steepest_descent(s.height + i, s.stride, 0.7071F + 0.2F * noise_at(&s, key, y, i));
        INTS_AT(s.receiver + i) = choose_ints(AT(height) == AT(pin), INTS_AT(s.pin_receiver + i), receiver);
    }
    s.spoilt++;
    EACH_VECTOR(s) {
        INTS_AT(s.donors + i) = donors_of(s.receiver + i, s.stride);
    }
    *plot = s;
}

/* Each sweep counts the cells one step further upstream. A channel knows its area already, but follows its donors
 * where a capture has given it a larger river or taken one away. */
void TRN_KERNEL(trn_plot_accumulate)(trn_plot *plot, int sweeps) {
    const trn_plot s = *plot;
    EACH_VECTOR(s) {
        AT(area) = maximum(AT(pin_area), splat(1));
    }
    EACH_SWEEP(s, sweeps) {
        const float *from = (sweep % 2 ? s.spare : s.area) + i;
        const ints donors = INTS_AT(s.donors + i);
        floats given[TRN_DIRECTIONS];
#pragma GCC unroll 8
        for (int d = 0; d < TRN_DIRECTIONS; d++)
            given[d] = (floats)(drains_here(donors, d) & (ints)neighbours(from, s.stride, d));
        floats sums[2] = {given[0] + 1, given[1]}, largest = maximum(given[0], given[1]);
#pragma GCC unroll 8
        for (int d = 2; d < TRN_DIRECTIONS; d++) {
            sums[d % 2] += given[d];
            largest = maximum(given[d], largest);
        }
        const floats area = sums[0] + sums[1], carried = minimum(maximum(AT(pin_area), largest), 1.1F * area + 48);
        FLOATS_AT((sweep % 2 ? s.area : s.spare) + i) = choose(AT(pin_area) > 0, carried, area);
    }
    end_sweeps(plot, &plot->area, sweeps);
}

/* Rounds the crests, and eases the banks of channels that are cut into an inherited surface. */
INLINE floats softened_hillside(trn_plot s, ptrdiff_t i, float rounding) {
    const floats here = AT(height), inherited = AT(inherited);
    floats around = 4 * here, cut = splat(0);
#pragma GCC unroll 8
    for (int d = 0; d < TRN_DIRECTIONS; d++) {
        around += NEAR(height, d) * (d % 2 ? 1.0F : 2.0F);
        cut += minimum(NEAR(height, d) - NEAR(floor, d), splat(0)) * (d % 2 ? 1 : 1.5F);
    }
    /* Crests round most at the levels where new valleys give way to the inherited surface. */
    const floats blur =
        minimum(rounding * (1 + 4 * inherited * (1 - inherited)), splat(1)) * (1 - 0.7F * inherited * inherited);
    const floats slump = minimum(0.13F * cut * inherited + maximum(AT(floor) - here, splat(0)), splat(0));
    return mix(here, around * (1.0F / 16), blur) + slump;
}

/* Evens out a channel's fall, or lifts it to the inherited surface if it is too slight to be a stream. */
INLINE floats softened_channel(trn_plot s, ptrdiff_t i, leeway room, float cell) {
    const floats evened = choose(room.above < TRN_UNREACHED, (room.above + room.below) * 0.5F, room.here);
    const floats area = minimum(AT(pin_area), splat(500 * cell * cell)) * (cell * cell);
    return mix(evened, AT(floor), AT(inherited) * AT(inherited) * ramp(rough_log2(area + 1), 14, 11.5F));
}

void TRN_KERNEL(trn_plot_soften)(trn_plot *plot) {
    trn_plot s = *plot;
    const float softness = 1 - (float)s.world.settings.ruggedness, rounding = 0.08F + 0.5F * softness * softness;
    s.spoilt++;
    EACH_VECTOR(s) {
        const leeway room = leeway_of(s.height + i, s.stride, INTS_AT(s.receiver + i), INTS_AT(s.donors + i));
        const ints pinned = room.here == AT(pin);
        const floats wanted =
            choose(pinned, softened_channel(s, i, room, s.ground_cell[y]), softened_hillside(s, i, rounding));
        AT(spare) = choose(INTS_AT(s.receiver + i) == TRN_OUTLET, room.here, move_safely(room, wanted));
        AT(pin) = choose(pinned, AT(spare), AT(pin));
    }
    end_sweeps(plot, &plot->height, 1);
}
