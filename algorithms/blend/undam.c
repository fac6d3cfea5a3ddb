/* A coarse DEM is too high in narrow valleys, so it would dam a river that leaves the fine one; and where it is too
 * low, the fine one would dam a river that comes in. `drain` cannot help, since it may change any cell.
 *
 * One priority flood finds the fine side's own drainage, and the exits where that reaches the seam. A second finds the
 * lowest way out from every coarse cell and exit, leaving the fine side's drainage as it is. Channels are then cut
 * along those ways (Soille et al. 2003), and ponds that the fine side holds back are filled. A hollow that is deeper
 * than the misfit could explain is real, and stays. */
#include "undam.h"

#include "heap.h"

#include <stdlib.h>

/* A cell's state is the direction that it drains in, or one of the first two of these, with the flags that follow. */
enum { OUTLET = 8, EXIT = 9, WAY = 15, QUEUED = 16, SOURCE = 32, SETTLED = 64, CHANNEL = SETTLED, SPARED = 128 };
enum { WIDEST_BANK = 16 };

/* The slope that a channel's banks add, where there is room for them. */
static const float bank_slope = 0.1F;

/* The metres of cut that are worth making to be rid of a metre of pond. */
static const float pond_cost = 4;

typedef struct {
    trn_corridor *corridor;
    const uint8_t *sides;
    float *heights;
    uint8_t *states;
    uint32_t *order; /* from downstream to upstream */
    size_t count;
    float *levels, *results;
    float *deepest; /* for each tile, the deepest hollow that is taken for the seam's doing */
    trn_heap heap;
    size_t room;
    double cell_ratio, height_unit;
} drainage;

/* Makes room for a cell's neighbours. Returns false if memory ran out. */
static bool reserve(drainage *self) {
    if (self->heap.count + TRN_NEIGHBOURS < self->room)
        return true;
    uint64_t *larger = realloc(self->heap.entries, (self->room = 2 * self->room + 4096) * sizeof *larger);
    self->heap.entries = larger ? larger : self->heap.entries;
    return larger;
}

/* `sill` is the highest cell on the way down that cannot be cut. Ground below it would stay a pond, so it waits, and a
 * way over a higher dam that can be cut may reach it first. */
static void enqueue(drainage *self, uint32_t cell, int way, float sill) {
    const float height = self->heights[cell];
    self->states[cell] = (uint8_t)(way | QUEUED);
    self->levels[cell] = way == OUTLET || self->sides[cell] == TRN_FINE_SIDE ? TRN_MAX(sill, height) : sill;
    trn_heap_push(&self->heap, height >= sill ? height : sill + pond_cost * (sill - height), cell);
}

static bool touches(const drainage *self, uint32_t cell, int side) {
    bool found = false;
    for (int d = 0; d < TRN_NEIGHBOURS; d++)
        found |= self->sides[trn_corridor_step(self->corridor, cell, d)] == side;
    return found;
}

static uint32_t receiver(const drainage *self, uint32_t cell) {
    const int way = self->states[cell] & WAY;
    return way < OUTLET ? trn_corridor_step(self->corridor, cell, way) : cell;
}

/* Fills the fine side's own depressions, and leaves each of its cells with a way. */
static bool flood_fine_side(drainage *self) {
    for (uint32_t cell = 0; cell < trn_corridor_cells(self->corridor); cell++) {
        if (self->sides[cell] != TRN_FINE_SIDE)
            continue;
        const bool outlet = touches(self, cell, TRN_BEYOND);
        if (!reserve(self))
            return false;
        if (outlet || (self->corridor->steps[cell] == 1 && touches(self, cell, TRN_COARSE_SIDE)))
            enqueue(self, cell, outlet ? OUTLET : EXIT, -INFINITY);
    }
    while (self->heap.count && reserve(self)) {
        const uint32_t cell = (uint32_t)trn_heap_pop(&self->heap);
        const float level = self->heights[cell];
        for (int d = 0; d < TRN_NEIGHBOURS; d++) {
            const uint32_t near = trn_corridor_step(self->corridor, cell, d);
            if (self->sides[near] != TRN_FINE_SIDE)
                continue;
            if (!(self->states[near] & QUEUED)) {
                self->heights[near] = TRN_MAX(self->heights[near], level);
                enqueue(self, near, d ^ 4, level);
            } else if ((self->states[near] & WAY) >= OUTLET && self->heights[near] > level) {
                self->states[near] = (uint8_t)((d ^ 4) | QUEUED);
            }
        }
    }
    return self->heap.count == 0;
}

/* A fine cell keeps its own way, unless it is an exit. A cell that is still queued changes to a way with a lower sill.
 */
static inline void offer_way(drainage *self, uint32_t cell, int direction) {
    const uint32_t near = trn_corridor_step(self->corridor, cell, direction);
    const int state = self->states[near], side = self->sides[near], back = direction ^ 4;
    if (state & SETTLED || side == TRN_BEYOND)
        return;
    const float sill = self->levels[cell];
    const bool cuttable = side == TRN_COARSE_SIDE && (state & WAY) != OUTLET;
    if (state & QUEUED && self->levels[near] <= (cuttable ? sill : TRN_MAX(sill, self->heights[near])))
        return;
    const bool leaves = (state == EXIT || state & SOURCE) && self->sides[cell] == TRN_COARSE_SIDE;
    if (side == TRN_COARSE_SIDE || leaves || state == back)
        enqueue(self, near, back | (leaves ? SOURCE : 0), sill);
}

/* Cells are taken in the order of their own heights, so that the ways follow the floors of valleys. */
static bool flood_both_sides(drainage *self) {
    for (uint32_t cell = 0; cell < trn_corridor_cells(self->corridor); cell++) {
        if (self->sides[cell] == TRN_BEYOND)
            continue;
        self->levels[cell] = -INFINITY; /* it stays so where the flood does not reach */
        self->states[cell] &= WAY;
        if (!reserve(self))
            return false;
        if (self->sides[cell] == TRN_FINE_SIDE ? self->states[cell] == OUTLET : touches(self, cell, TRN_BEYOND))
            enqueue(self, cell, OUTLET, -INFINITY);
    }
    while (self->heap.count) {
        if (!reserve(self))
            return false;
        const uint32_t cell = (uint32_t)trn_heap_pop(&self->heap);
        if (self->states[cell] & SETTLED)
            continue;
        self->states[self->order[self->count++] = cell] |= SETTLED;
        for (int turn = 0; turn < TRN_NEIGHBOURS; turn++)
            offer_way(self, cell, trn_sides_first(turn));
    }
    return true;
}

static void limit_depths(drainage *self) {
    const trn_corridor *corridor = self->corridor;
    for (size_t i = 0; i < corridor->seam->count; i++) {
        const trn_stitch stitch = corridor->seam->stitches[i];
        const struct trn_corridor_tile *tile =
            &corridor->tiles[trn_corridor_at(corridor, stitch.x, stitch.y) / TRN_QUILT_CELLS];
        for (int k = 0; k < 9; k++) {
            float *limit = &self->deepest[tile->around[k / 3][k % 3]];
            *limit = TRN_MAX(*limit, 1.25F * fabsf(stitch.misfit));
        }
    }
}

/* Marks the exits, and the hollows near the seam, that are dammed by no more than the seam could do. */
static void pick_sources(drainage *self) {
    for (size_t i = 0; i < self->count; i++) {
        const uint32_t cell = self->order[i], next = receiver(self, cell);
        const float height = self->heights[cell];
        const float level = self->levels[cell] = next == cell ? height : TRN_MAX(height, self->levels[next]);
        const bool hollow = self->sides[cell] == TRN_COARSE_SIDE && height < self->heights[next] &&
                            self->corridor->steps[cell] <= 2 * self->cell_ratio;
        const bool dammed = level > height && level - height <= self->deepest[cell / TRN_QUILT_CELLS];
        const bool source = dammed && (hollow || self->states[cell] & SOURCE);
        self->states[cell] = (uint8_t)((self->states[cell] & WAY) | (source ? SOURCE : 0));
    }
}

/* Sets `levels` to the highest cell downstream that cannot be cut, with or without the corridor's own edge. */
static void find_sills(drainage *self, bool with_edge) {
    for (size_t i = 0; i < self->count; i++) {
        const uint32_t cell = self->order[i], next = receiver(self, cell);
        if (self->sides[cell] == TRN_FINE_SIDE)
            self->levels[cell] =
                with_edge && next != cell ? TRN_MAX(self->heights[cell], self->levels[next]) : self->heights[cell];
        else
            self->levels[cell] = next != cell ? self->levels[next] : with_edge ? self->heights[cell] : -INFINITY;
    }
}

static void cut_channel(drainage *self, uint32_t source) {
    float bed = TRN_MAX(self->heights[source], self->levels[source]);
    for (uint32_t cell = receiver(self, source); self->sides[cell] == TRN_COARSE_SIDE; cell = receiver(self, cell)) {
        if (self->states[cell] & CHANNEL && self->results[cell] <= bed)
            return;
        self->states[cell] |= CHANNEL;
        self->results[cell] = TRN_MIN(self->results[cell], bed);
        bed = TRN_MAX(self->results[cell], self->levels[cell]);
    }
}

/* Lowers the ground beside a cut, no further than its bed, and less towards the seam. */
static void slope_banks(drainage *self, uint32_t cut) {
    const trn_corridor *corridor = self->corridor;
    const float bed = self->results[cut], depth = self->heights[cut] - bed;
    const trn_spacing spacing = corridor->tiles[cut / TRN_QUILT_CELLS].spacing;
    const double wanted = depth * self->height_unit / bank_slope / fmin(spacing.x, spacing.y);
    const float radius = (float)fmin(fmin(wanted, self->cell_ratio + 1), WIDEST_BANK);
    const int reach = (int)radius;
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++) {
            const uint32_t cell = trn_corridor_near(corridor, cut, x, y);
            if (self->sides[cell] != TRN_COARSE_SIDE || self->states[cell] & CHANNEL)
                continue;
            const float share = 1 - sqrtf((float)(x * x + y * y)) / radius;
            const float fade = TRN_MIN((float)corridor->steps[cell] / (float)corridor->steps[cut], 1);
            const float lowered = TRN_MAX(self->heights[cell] - depth * share * fade, bed);
            self->results[cell] = share > 0 ? TRN_MIN(self->results[cell], lowered) : self->results[cell];
        }
}

static bool is_wet(const drainage *self, uint32_t cell) {
    return self->sides[cell] == TRN_COARSE_SIDE && self->results[cell] < self->levels[cell];
}

/* Filling a pond that reaches onto the fine side would raise a step there. */
static bool must_stay(const drainage *self, uint32_t cell) {
    bool stays = self->levels[cell] - self->results[cell] > self->deepest[cell / TRN_QUILT_CELLS];
    for (int d = 0; d < TRN_NEIGHBOURS; d++) {
        const uint32_t near = trn_corridor_step(self->corridor, cell, d);
        stays |= self->sides[near] == TRN_FINE_SIDE && self->heights[near] < self->levels[cell];
    }
    return stays;
}

/* A pond is filled whole or not at all. This is the last use of `order`, which becomes a stack. */
static void fill_ponds(drainage *self) {
    const size_t cells = trn_corridor_cells(self->corridor);
    size_t count = 0;
    find_sills(self, false);
    for (uint32_t cell = 0; cell < cells; cell++)
        if (is_wet(self, cell) && must_stay(self, cell))
            self->states[self->order[count++] = cell] |= SPARED;
    while (count) {
        const uint32_t cell = self->order[--count];
        for (int d = 0; d < TRN_NEIGHBOURS; d++) {
            const uint32_t near = trn_corridor_step(self->corridor, cell, d);
            if (!(self->states[near] & SPARED) && is_wet(self, near))
                self->states[self->order[count++] = near] |= SPARED;
        }
    }
    for (uint32_t cell = 0; cell < cells; cell++)
        if (is_wet(self, cell) && !(self->states[cell] & SPARED))
            self->results[cell] = self->levels[cell];
}

static void reshape(drainage *self, trn_earthworks *works) {
    limit_depths(self);
    pick_sources(self);
    find_sills(self, true);
    memcpy(self->results, self->heights, trn_corridor_cells(self->corridor) * sizeof(float));
    for (size_t i = 0; i < self->count; i++) {
        const uint32_t cell = self->order[i];
        if (!(self->states[cell] & SOURCE))
            continue;
        cut_channel(self, cell);
        if (self->sides[cell] == TRN_FINE_SIDE)
            works->deepest_pond = TRN_MAX(works->deepest_pond, self->levels[cell] - self->heights[cell]);
    }
    for (uint32_t cell = 0; cell < trn_corridor_cells(self->corridor); cell++)
        if (self->states[cell] & CHANNEL && self->results[cell] < self->heights[cell])
            slope_banks(self, cell);
    fill_ponds(self);
}

static bool keep_edits(const drainage *self, trn_quilt *edits, trn_earthworks *works) {
    for (uint32_t cell = 0; cell < trn_corridor_cells(self->corridor); cell++) {
        const float change = self->results[cell] - self->heights[cell];
        if (self->sides[cell] != TRN_COARSE_SIDE || change == 0)
            continue;
        const trn_window tile = self->corridor->tiles[cell / TRN_QUILT_CELLS].cells;
        float *edit = trn_quilt_cell(edits, tile.x + (int)(cell % TRN_QUILT_SIDE),
                                     tile.y + (int)(cell % TRN_QUILT_CELLS / TRN_QUILT_SIDE));
        if (!edit)
            return false;
        *edit = self->results[cell];
        *works = (trn_earthworks){works->cut_cells + (change < 0), works->filled_cells + (change > 0),
                                  TRN_MAX(works->deepest_cut, -change), TRN_MAX(works->deepest_fill, change),
                                  works->deepest_pond};
    }
    return true;
}

trn_status trn_undam(trn_corridor *corridor, double cell_ratio, double height_unit, trn_quilt *edits,
                     trn_earthworks *works, trn_context *context) {
    const size_t cells = trn_corridor_cells(corridor);
    drainage self = {corridor,
                     corridor->sides,
                     corridor->heights,
                     .states = calloc(cells, 1),
                     .order = malloc(cells * sizeof(uint32_t)),
                     .levels = calloc(cells, sizeof(float)),
                     .results = malloc(cells * sizeof(float)),
                     .deepest = calloc(corridor->tile_count, sizeof(float)),
                     .cell_ratio = cell_ratio,
                     .height_unit = height_unit};
    bool done = self.states && self.order && self.levels && self.results && self.deepest && flood_fine_side(&self) &&
                flood_both_sides(&self);
    free(self.heap.entries);
    if (done)
        reshape(&self, works);
    done = done && keep_edits(&self, edits, works);
    free(self.states);
    free(self.order);
    free(self.levels);
    free(self.results);
    free(self.deepest);
    return done ? TRN_OK : trn_out_of_memory(context);
}
