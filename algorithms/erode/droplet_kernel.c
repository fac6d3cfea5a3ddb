/* Droplets run one to a lane. Each step has three loops over the batch: fetch the ground under every droplet,
 * do all the arithmetic in vectors, and add every change. Plain loads beat gather instructions at this. */
#include "droplet_kernel.h"

#include "stencil_law.h"

enum { BATCH = TRN_DROPLET_BATCH, VECTORS = BATCH / LANES };

typedef struct {
    floats across, down, per_step, capacity, erosion, deposition, evaporation, friction, inertia, gravity;
} physics;

typedef struct {
    ints alive;
    floats x, y;                 /* from the centre of the cell in `corner` */
    floats heading_x, heading_y; /* on the ground, of length 1 */
    floats run;                  /* the length of the last move, in steps */
    floats speed_squared, water;
    ints load; /* quanta */
    ints exported;
    /* The place before the last move: its height is `base + above`. */
    uints base;
    floats above;
    ints nearest, fixed;
    floats softness;
} droplets;

typedef struct {
    physics physics[VECTORS];
    droplets droplets[VECTORS];
    int32_t corner[BATCH];         /* the cell to the top left of each droplet; under it, for D8 */
    uint32_t ground[6][2 * BATCH]; /* pairs of neighbouring bed cells */
    int32_t target[BATCH], change[BATCH];
} swarm;

/* The ground at a droplet's new place. */
typedef struct {
    uints base;
    floats above;
    uints flags;
} place;

/* Trades sediment with the place just left, for the move from there to `here`. Returns the quanta laid. */
INLINE ints exchange(droplets *self, const physics *law, place here, float drying, bool last) {
    const floats zero = splat(0);
    const ints leaving = self->alive & ((here.flags & TRN_BED_OUTLET) != 0);
    const floats drop = difference(self->base, here.base) + (self->above - here.above), fall = drop * law->per_step;

    /* Capacity is Kc * water * speed * sin(slope). */
    self->speed_squared = maximum(self->speed_squared * law->friction + law->gravity * fall, zero);
    const floats downhill = maximum(fall, zero);
    const floats capacity = law->capacity * self->water * downhill *
                            square_root(self->speed_squared / (self->run * self->run + fall * fall));
    self->water *= law->evaporation;

    /* A droplet cuts no more than part of its drop, so it digs no pit; going uphill it fills the pit behind. */
    const floats load = to_floats(self->load), spare = capacity - load, quanta = drop * (1.0F / TRN_BED_QUANTUM);
    const floats cut =
        minimum(maximum(spare, zero) * law->erosion * self->run, maximum(quanta, zero) * 0.125F) * self->softness;
    const floats settled = maximum(maximum(-spare, zero) * law->deposition * self->run, quanta * -0.125F);
    const floats room = 0x1p30F - load;
    const floats traded = minimum(settled, load) - cut;
    ints laid = to_ints(maximum(traded, drying > 0 ? load * drying : -room));
    laid = last ? self->load : choose_ints(laid > self->load, self->load, laid);
    laid &= self->alive & ~leaving & ~self->fixed;

    self->load -= laid;
    const ints ending = last ? self->alive : leaving;
    self->exported += ending & self->load;
    self->alive &= ~ending;
    return laid;
}

/* Continuous steering: the surface is bilinear, and the heading turns towards its steepest descent. */
INLINE place glide(swarm *all, ptrdiff_t v, int32_t stride, ints *nearest, floats *move_x, floats *move_y) {
    droplets *self = &all->droplets[v];
    const physics *law = &all->physics[v];
    const uint32_t *top = all->ground[0] + 2 * v * LANES, *bottom = all->ground[1] + 2 * v * LANES;
    const uints a = firsts(top), b = seconds(top), c = firsts(bottom), d = seconds(bottom);
    const floats east = difference(b, a), south = difference(c, a), twist = difference(d - c, b - a);
    const floats slope_x = east + twist * self->y, slope_y = south + twist * self->x;
    *nearest = INTS_AT(all->corner + v * LANES) - (self->x > 0.5F) + ((self->y > 0.5F) & stride);

    /* The turn is by a fixed share of the way to the downhill direction, however gentle the slope. */
    const floats down_x = -slope_x * law->across, down_y = -slope_y * law->down;
    const floats kept = square_root(down_x * down_x + down_y * down_y + 1) * law->inertia;
    const floats turn_x = self->heading_x * kept + down_x, turn_y = self->heading_y * kept + down_y;
    const floats per_length = 1 / square_root(turn_x * turn_x + turn_y * turn_y + 1e-12F);
    self->heading_x = turn_x * per_length;
    self->heading_y = turn_y * per_length;
    *move_x = self->heading_x * law->across;
    *move_y = self->heading_y * law->down;
    return (place){a, east * self->x + slope_y * self->y, a | b | c | d};
}

/* D8 steering: from cell to cell, to the neighbour that is steepest downhill. In a pit a droplet stays. */
INLINE place hop(swarm *all, ptrdiff_t v, ints *nearest, floats *move_x, floats *move_y, floats *run) {
    const physics *law = &all->physics[v];
    const ptrdiff_t pairs = 2 * v * LANES;
    const uints centre = seconds(all->ground[2] + pairs);
    const floats run_x = 1 / law->across, run_y = 1 / law->down;
    const floats runs[3] = {run_x, run_y, square_root(run_x * run_x + run_y * run_y)};
    const floats per_run[3] = {law->across, law->down, 1 / runs[2]};
    floats steepest = splat(0);
    uints outlets = {0};
    *move_x = *move_y = splat(0);
    *run = splat(1);
#pragma GCC unroll 9
    for (int n = 0; n < 9; n++) {
        const int dx = n % 3 - 1, dy = n / 3 - 1, kind = (dx != 0) + 2 * (dy != 0) - 1;
        if (kind < 0)
            continue;
        const uint32_t *pair = all->ground[2 * (dy + 1) + (dx > 0)] + pairs;
        const uints neighbour = dx < 0 ? firsts(pair) : seconds(pair);
        const floats slope =
            difference(centre & ~(uint32_t)TRN_BED_FLAGS, neighbour & ~(uint32_t)TRN_BED_FLAGS) * per_run[kind];
        const ints steeper = slope > steepest;
        outlets |= neighbour & TRN_BED_OUTLET;
        steepest = maximum(slope, steepest);
        *move_x = choose(steeper, splat((float)dx), *move_x);
        *move_y = choose(steeper, splat((float)dy), *move_y);
        *run = choose(steeper, runs[kind], *run);
    }
    *nearest = INTS_AT(all->corner + v * LANES);
    return (place){centre, splat(0), centre | outlets};
}

INLINE void fetch_ground(swarm *all, const trn_droplet_batch *batch, int count, bool d8) {
    const uint32_t *bed = batch->bed;
    const ptrdiff_t stride = batch->stride;
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint32_t *cell = bed + all->corner[i];
        for (ptrdiff_t pair = 0; pair < (d8 ? 6 : 2); pair++)
            memcpy(all->ground[pair] + 2 * i, d8 ? cell + (pair / 2 - 1) * stride + pair % 2 - 1 : cell + pair * stride,
                   2 * sizeof *cell);
    }
}

/* Returns whether any droplet is still running. */
INLINE bool advance(swarm *all, int32_t stride, int vectors, bool d8, float drying, bool first, bool last) {
    ints running = {0};
    for (ptrdiff_t v = 0; v < vectors; v++) {
        droplets *self = &all->droplets[v];
        ints nearest;
        floats move_x, move_y, run = splat(1);
        const place here =
            d8 ? hop(all, v, &nearest, &move_x, &move_y, &run) : glide(all, v, stride, &nearest, &move_x, &move_y);
        if (!d8)
            self->run = run;
        if (first)
            self->alive &= (here.flags & TRN_BED_OUTLET) == 0;
        else
            INTS_AT(all->change + v * LANES) = exchange(self, &all->physics[v], here, drying, last);
        INTS_AT(all->target + v * LANES) = self->nearest;
        self->base = here.base;
        self->above = here.above;
        self->fixed = (here.flags & TRN_BED_FIXED) != 0;
        self->nearest = nearest;
        self->run = run;

        /* Rounding must not carry a droplet past the next cell. */
        const floats most = splat(0x1.fffffep0F), least = splat(-1);
        const floats x = minimum(maximum(self->x + only(self->alive, move_x), least), most);
        const floats y = minimum(maximum(self->y + only(self->alive, move_y), least), most);
        const ints columns = floor_to_ints(x), rows = floor_to_ints(y);
        self->x = x - to_floats(columns);
        self->y = y - to_floats(rows);
        INTS_AT(all->corner + v * LANES) += columns + rows * stride;
        running |= self->alive;
    }
    return any(running);
}

static void count_visits(const swarm *all, const trn_droplet_batch *batch) {
    for (int i = 0; i < batch->count; i++) {
        const droplets *self = &all->droplets[i / LANES];
        if (self->alive[i % LANES])
            batch->visits[self->nearest[i % LANES]]++;
    }
}

static void fetch_softness(swarm *all, const trn_droplet_batch *batch, int vectors) {
    for (droplets *self = all->droplets; self < all->droplets + vectors; self++) {
        uints softness = {0};
        for (int lane = 0; lane < LANES; lane++)
            softness[lane] = batch->softness[self->nearest[lane]];
        self->softness = (floats)softness;
    }
}

INLINE void run(swarm *all, const trn_droplet_batch *batch, int vectors, bool d8) {
    uint32_t *restrict changes = batch->changes;
    const int count = vectors * LANES; /* spare lanes change nothing */
    fetch_ground(all, batch, count, d8);
    bool running = advance(all, batch->stride, vectors, d8, 0, true, false);
    for (int step = 1; running; step++) {
        if (batch->visits)
            count_visits(all, batch);
        if (batch->softness)
            fetch_softness(all, batch, vectors);
        fetch_ground(all, batch, count, d8);
        /* A load dropped all at once would leave a mound, so it is shed over the last third of the run. */
        const int left = batch->lifetime - step + 1;
        const float drying = 3 * left <= batch->lifetime ? 2.0F / (float)(left + 1) : 0;
        running = step == batch->lifetime ? advance(all, batch->stride, vectors, d8, 1, false, true)
                                          : advance(all, batch->stride, vectors, d8, drying, false, false);
#pragma GCC unroll 4
        for (int i = 0; i < count; i++)
            changes[all->target[i]] += (uint32_t)all->change[i];
    }
}

static void release(swarm *all, const trn_droplet_batch *batch, int vectors) {
    for (int i = 0; i < vectors * LANES; i++) {
        const int source = i < batch->count ? i : 0, lane = i % LANES; /* spare lanes shadow the first */
        const trn_droplet_physics *given = batch->physics[source];
        physics *law = &all->physics[i / LANES];
        droplets *self = &all->droplets[i / LANES];
        if (lane == 0)
            *self = (droplets){.alive = lane_index() + i < batch->count, .softness = splat(1)};
        all->corner[i] = batch->cell[source];
        self->x[lane] = batch->d8 ? 0 : batch->x[source];
        self->y[lane] = batch->d8 ? 0 : batch->y[source];
        self->water[lane] = batch->water[source];
        law->across[lane] = given->across;
        law->down[lane] = given->down;
        law->per_step[lane] = given->per_step;
        law->capacity[lane] = given->capacity;
        law->erosion[lane] = given->erosion;
        law->deposition[lane] = given->deposition;
        law->evaporation[lane] = given->evaporation;
        law->friction[lane] = given->friction;
        law->inertia[lane] = given->inertia;
        law->gravity[lane] = given->gravity;
    }
}

void TRN_KERNEL(trn_droplets_run)(trn_droplet_batch *batch) {
    _Alignas(64) swarm all;
    const int vectors = (batch->count + LANES - 1) / LANES;
    release(&all, batch, vectors);
    if (batch->d8)
        run(&all, batch, vectors, true);
    else
        run(&all, batch, vectors, false);
    for (ptrdiff_t v = 0; v < vectors; v++)
        INTS_AT(batch->exported + v * LANES) = all.droplets[v].exported;
}
