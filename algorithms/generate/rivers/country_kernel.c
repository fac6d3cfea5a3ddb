/* The look of the land: how the random fields and the drainage area set each cell's slope and bounds. */
#include "plot_loops.h"

/* How far below the coast's value of the continent field the open sea begins. */
static const float open_sea_edge = -0.27F;

/* Below the sea's edge come shelf, slope and abyss; above it the land rises slowly. */
INLINE floats platform_at(const trn_world *world, floats continent) {
    const floats inland = minimum(continent - world->sea_threshold, splat(2.5F));
    const floats offshore =
        -130 * clamp(inland * -5, 0, 1) - 3200 * ramp(inland, -0.2F, -1.2F) + 200 * clamp(inland, -5, 0);
    return offshore * sqrtf(TRN_MIN((float)world->settings.landmass / 700e3F, 1)) +
           (float)world->settings.relief * 0.04F * maximum(inland, splat(0));
}

INLINE floats plateau_at(const trn_world *world, floats field) {
    return ramp(field + world->plateau_bias, -0.4F, 0.05F);
}

/* Beds of hard and soft rock, tilted by a field: -1 to 1. */
INLINE floats strata(floats height, floats tilt, float thickness) {
    const floats place = clamp(height * (1 / thickness) + tilt, -1e6F, 1e6F);
    const floats phase = place - to_floats(floor_to_ints(place));
    return ramp(absolute(phase - 0.5F), 0.2F, 0.36F) * 2 - 1;
}

void TRN_KERNEL(trn_plot_describe)(trn_plot *plot) {
    const trn_plot s = *plot;
    const trn_world *world = &s.world;
    const float relief = (float)world->settings.relief, hill = (float)world->settings.valley_spacing / 2;
    const float has_parent = s.level < world->root ? 1 : 0, bias = world->mountain_bias;
    EACH_VECTOR(s) {
        const floats cell = splat(s.ground_cell[y]), inland = FIELD(CONTINENT) - world->sea_threshold;

        /* Basins of sediment, lowlands, foothills, and ranges that steepen towards their core. */
        const floats uplift = 0.62F * FIELD(PROVINCE) + 0.5F * FIELD(BELT) + 0.6F * FIELD(MASSIF) + bias;
        const floats footing =
            0.3F * FIELD(PROVINCE) + 0.45F * FIELD(BELT) + 0.5F * FIELD(MASSIF) + 0.08F * FIELD(ROCK) + 0.6F * bias;
        const floats basin = ramp(footing, -0.55F, -0.75F);
        const floats upland = 0.15F + 0.18F * ramp(uplift, -1.3F, -0.3F) + 0.8F * ramp(uplift, -0.3F, 1.2F) +
                              0.5F * ramp(uplift, 0.8F, 2.6F);
        const floats plateau = plateau_at(world, FIELD(PLATEAU));
        const floats beds = strata(AT(smooth), 0.4F * FIELD(SOIL) * (1 - plateau), relief * 0.06F);
        const floats bedded = (0.2F + plateau) * ramp(cell, 400, 100);
        const floats rock = rough_exp2(0.45F * FIELD(ROCK) + bedded * beds);
        const floats ashore = 0.01F + ramp(inland, -0.25F, 0.1F);
        AT(piedmont) = basin * ramp(footing, -1.15F, -0.7F) * ashore * ramp(uplift, -1.8F, -0.8F);
        AT(steepness) = mix(upland * rock * (1 + 0.6F * plateau), splat(0.06F), basin) * ashore *
                        (relief * 1.15F / 3000 / (1 + 0.2F * TRN_MAX(bias, 0)));

        /* Below the length of a hillside there are no new valleys to make, and the ground stays smooth. */
        const floats octaves_below = rough_log2(hill / cell) + 0.5F * FIELD(SOIL) + 3 * basin +
                                     1.6F * (0.5F - (float)world->settings.ruggedness);
        AT(inherited) = ramp(octaves_below, 1.7F, 4.2F) * has_parent;

        /* Where no finer octave can bring land, the sea floor is an outlet. Elsewhere drowned channels silt up. */
        const floats platform = platform_at(world, FIELD(CONTINENT));
        const ints open_sea = inland < open_sea_edge - 2.0F * square_root(cell / (float)world->settings.landmass);
        const floats shallower = minimum(platform, splat(-25));
        AT(pin) = choose(open_sea, platform, choose(AT(pin) <= 0, maximum(AT(pin), shallower), AT(pin)));
        INTS_AT(s.pin_receiver + i) = choose_ints(open_sea, TRN_OUTLET + (ints){0}, INTS_AT(s.pin_receiver + i));
    }
}

/* Flint's law: slope falls as a power of drainage area, and faster once a river runs on its own sediment. */
INLINE floats flint_log2(const trn_world *world, floats area, floats plateau) {
    const float rugged = (float)world->settings.ruggedness;
    const float headwater = (float)(world->settings.valley_spacing * world->settings.valley_spacing) * 0.1F;
    return -0.38F * rough_log2((area + headwater) * 1e-4F) -
           (0.1F + 0.2F * rugged + 0.25F * plateau) *
               rough_log2(1 + area * ((0.1F + 4 * rugged * rugged * rugged * rugged) / 1e8F + plateau * (1 / 1e7F)));
}

/* A floodplain widens with the area drained, is pinched by hard rock, and vanishes where the river is steep. */
void TRN_KERNEL(trn_plot_widen_valleys)(trn_plot *plot) {
    trn_plot s = *plot;
    const float widest = 8.5F * (float)s.world.settings.floodplains;
    EACH_VECTOR(s) {
        const float cell = s.ground_cell[y];
        const floats area = AT(pin_area) * (cell * cell);
        const floats slope =
            AT(steepness) * rough_exp2(flint_log2(&s.world, area, plateau_at(&s.world, FIELD(PLATEAU))));
        const floats width = widest * rough_exp2(0.25F * rough_log2(area + 1) - 0.3F * FIELD(ROCK)) *
                                 ramp(slope, 0.12F, 0.005F) / (0.7F + AT(steepness)) -
                             20;
        AT(new_valley) = choose(AT(pin_area) > 0, minimum(width, splat(3 * cell)), splat(-2 * cell));
    }
    EACH_SWEEP(s, TRN_WIDENING_RINGS) {
        const float *from = (sweep % 2 ? s.spare : s.new_valley) + i;
        floats nearest[2] = {neighbours(from, s.stride, 0), neighbours(from, s.stride, 1)}; /* beside, and across */
        for (int d = 2; d < TRN_DIRECTIONS; d++)
            nearest[d % 2] = maximum(nearest[d % 2], neighbours(from, s.stride, d));
        const floats inside = maximum(nearest[0] - s.ground_cell[y], nearest[1] - 1.4142F * s.ground_cell[y]);
        FLOATS_AT((sweep % 2 ? s.new_valley : s.spare) + i) = maximum(FLOATS_AT(from), inside);
    }
    end_sweeps(plot, &plot->new_valley, TRN_WIDENING_RINGS);
}

/* The gradient, in height to a cell. */
INLINE floats fall_at(const float *heights, ptrdiff_t stride) {
    const floats east = neighbours(heights, stride, 0) - neighbours(heights, stride, 4);
    const floats south = neighbours(heights, stride, 2) - neighbours(heights, stride, 6);
    return 0.5F * square_root(east * east + south * south);
}

INLINE floats flooded_at(floats valley, float cell) {
    return ramp(valley, 0, 0.8F * cell);
}

/* The more that is inherited, the closer floor and cap hold the ground to the parent's surface. */
void TRN_KERNEL(trn_plot_set_bounds)(trn_plot *plot) {
    const trn_plot s = *plot;
    const trn_world *world = &s.world;
    const float relief = (float)world->settings.relief, unbound = s.level < world->root ? 0 : 1e9F;
    const float roughness = 0.08F + 0.16F * (float)world->settings.ruggedness;
    const uint64_t key = noise_key(&s, NOISE_BUMPS);
    EACH_VECTOR(s) {
        const float cell = s.ground_cell[y];
        AT(inherited) = maximum(AT(inherited), ramp(AT(valley), 2.4F * cell, 4 * cell));
        const floats inherited = AT(inherited), free = 1 - inherited, noise = noise_at(&s, key, y, i);
        /* Spurs eat into an inherited floodplain, which also makes up for the river having moved across it. */
        const floats eaten = cell * free * (0.4F + 0.7F * noise);
        AT(valley) = maximum(AT(valley) - choose(AT(valley) > 0, eaten, absolute(eaten)),
                             AT(new_valley) - 0.5F * absolute(eaten));
        const floats flooded = flooded_at(AT(valley), cell), step = minimum(AT(steepness), splat(0.8F)) * cell;
        const floats fall = minimum(fall_at(s.smooth + i, s.stride), splat(0.7F * cell)) + 0.05F * cell;
        const floats bumps = roughness * TRN_MIN(0.5F + 16 * cell / (float)world->settings.valley_spacing, 1.4F) *
                             fall * noise * rough_exp2(0.35F * FIELD(ROCK) - 0.35F * FIELD(SOIL));
        const floats surface = AT(smooth) + bumps + cell * 0.008F * inherited * flooded;
        const floats slack = step * free / (inherited * 2 + 0.1F) + unbound;
        const floats platform = platform_at(world, FIELD(CONTINENT));
        const floats unbedded = maximum(-(FIELD(PLATEAU) + world->plateau_bias + 0.04F * FIELD(ROCK)), splat(0));
        const floats tableland =
            platform + relief * (0.3F + 0.06F * ramp(FIELD(MASSIF) + 0.3F * FIELD(ROCK), 0.5F, 0.65F) +
                                 0.008F * FIELD(SOIL) + 4 * unbedded);
        const floats cap = mix(minimum(surface + slack, tableland), surface + slack, inherited * inherited);
        const floats floor = maximum(surface - slack * (1 + 4 * flooded),
                                     minimum(platform, AT(smooth) + 0.02F * cell * free * (1 - flooded) + unbound));
        /* Offshore both close in on the platform, and meet it where the open sea begins. */
        const floats ashore = maximum(FIELD(CONTINENT) - world->sea_threshold - open_sea_edge, splat(0));
        const floats room = 8 * relief * ashore * ashore;
        AT(cap) = minimum(maximum(cap, platform - room), platform + room);
        AT(floor) = minimum(maximum(floor, platform - room), platform + room);
    }
}

void TRN_KERNEL(trn_plot_set_slopes)(trn_plot *plot) {
    trn_plot s = *plot;
    const float steepest = 0.55F + 0.7F * (float)s.world.settings.ruggedness;
    const float soft = 1 - (float)s.world.settings.ruggedness, spacing = (float)s.world.settings.valley_spacing;
    const float hilltop = 0.2F * soft * soft * spacing * spacing;
    const float fan_slope = 0.06F * (float)s.world.settings.relief / 3000;
    const uint64_t key = noise_key(&s, NOISE_SLOPE);
    EACH_VECTOR(s) {
        const float cell = s.ground_cell[y];
        const floats area = AT(area) * (cell * cell), crest = hilltop * rough_exp2(FIELD(SOIL));
        const floats law = flint_log2(&s.world, area, plateau_at(&s.world, FIELD(PLATEAU)));
        floats slope = AT(steepness) * rough_exp2(law + 0.6F * noise_at(&s, key, y, i));
        slope *= mix(area / (area + crest), splat(1), 0.3F + 0.7F * AT(inherited));
        slope *= steepest / square_root(slope * slope + steepest * steepest);
        slope = maximum(slope, fan_slope * AT(piedmont) * ramp(rough_log2(area), 29, 25));
        /* A channel has its heights already, and gives way only to a much lower neighbour. */
        const ints channel = AT(pin_area) > 0;
        const floats on_floodplain = choose(channel, splat(0.05F), 0.015F + 0.04F * slope);
        slope *= choose(channel, splat(2), splat(1));
        AT(rise) = (mix(slope, minimum(slope, on_floodplain), flooded_at(AT(valley), cell)) + 1e-6F) * cell;
        AT(per_rise) = 0.2929F / AT(rise);
    }
}

/* Coarse levels hold valley floors, between which finer ones raise ridges; fine levels hold whole hillsides, which
 * finer ones only gully. The two terms are fitted to block means of the full raster. */
void TRN_KERNEL(trn_plot_estimate_mean)(trn_plot *plot) {
    trn_plot s = *plot;
    s.spoilt++;
    EACH_VECTOR(s) {
        const float cell = s.ground_cell[y];
        const floats octave = rough_log2(splat(cell));
        const floats law =
            AT(steepness) * rough_exp2(flint_log2(&s.world, splat(cell * cell), plateau_at(&s.world, FIELD(PLATEAU))));
        const floats ridges = (0.025F + 2.2F * ramp(octave, 8.9F, 15.9F)) * law / square_root(1 + law * law) * cell;
        const floats gullies =
            0.26F * ramp(octave, 4.5F, 6.5F) * ramp(octave, 9.6F, 7.8F) * fall_at(s.height + i, s.stride);
        const floats shift = (ridges * (1 - flooded_at(AT(valley), cell)) - gullies) * (1 - AT(inherited));
        AT(smooth) = AT(height) + maximum(shift, -0.5F * absolute(AT(height)));
    }
}

/* Cells this large have no drainage to show, so a rough height for their kind of country stands in. */
void TRN_KERNEL(trn_plot_outline)(trn_plot *plot) {
    const trn_plot s = *plot;
    const float spread = rough_exp2(0.2F * rough_log2(splat((float)s.world.settings.landmass / 700e3F)))[0];
    EACH_VECTOR(s) {
        AT(smooth) = AT(height) = platform_at(&s.world, FIELD(CONTINENT)) + AT(steepness) * (600 * spread);
        INTS_AT(s.receiver + i) = TRN_OUTLET + (ints){0};
    }
}
