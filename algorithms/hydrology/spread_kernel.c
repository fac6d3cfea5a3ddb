/* Gauss-Seidel sweeps up and down a block, over the vectors whose neighbours have changed. This does several times the
 * arithmetic of Dijkstra's algorithm, but without a heap, and is several times as fast. */
#include "spread_kernel.h"

#include "simd.h"

enum { EAST = 0, SOUTH = 2, WEST = 4, NORTH = 6 };

/* A block, from its top-left cell. */
typedef struct {
    float *costs;
    const float *heights, *levels;
    const uint16_t *drags;
    ptrdiff_t stride;
    float gradient;
    int height, vectors;
    unsigned touched;
    uint64_t pending[TRN_BLOCK + 2]; /* a bit for each vector of each row, from the row above the block */
    trn_lengths lengths[TRN_BLOCK];
} front;

/* A cost always grows by at least its last bit. It never becomes subnormal, which other programs may take for zero. */
INLINE floats risen(floats cost, floats rise) {
    return cost + maximum(absolute(cost) * 0x1.000002p-24F, rise);
}

INLINE floats rise_from(const front *self, bool flats, ptrdiff_t at, int y, int d) {
    const float length = self->lengths[y].to[d];
    if (!flats)
        return splat(TRN_MAX(self->gradient * length, 0x1p-100F));
    const floats drag = (floats)((uints)widened_halves(self->drags + at) << 16);
    const ints joined = FLOATS_AT(self->levels + at + trn_step(d, self->stride)) == FLOATS_AT(self->levels + at);
    return choose(joined, drag * length, splat(INFINITY));
}

INLINE floats lowered(const front *self, bool flats, ptrdiff_t at, floats cost, floats offer) {
    if (!flats)
        offer = choose(offer <= FLOATS_AT(self->heights + at), FLOATS_AT(self->heights + at), offer);
    return minimum(offer, cost);
}

/* Returns a bit for each cell that changed. */
INLINE uint32_t relax(const front *self, bool flats, int x, int y) {
    const ptrdiff_t at = y * self->stride + x;
    float *costs = self->costs + at;
    const floats before = FLOATS_AT(costs);
    if (!any(before > (flats ? splat(0) : FLOATS_AT(self->heights + at))))
        return 0;
    floats offer = splat(INFINITY);
#pragma GCC unroll 8
    for (int d = 0; d < TRN_NEIGHBOURS; d++)
        offer = minimum(risen(FLOATS_AT(costs + trn_step(d, self->stride)), rise_from(self, flats, at, y, d)), offer);
    floats cost = lowered(self, flats, at, before, offer);
    if (!any(cost < before))
        return 0;
    const floats from_west = rise_from(self, flats, at, y, WEST), from_east = rise_from(self, flats, at, y, EAST);
    for (floats last = before; any(cost < last);) {
        last = cost;
        const floats west = __builtin_shufflevector(splat(INFINITY), cost, SEQUENCE(LANES - 1, 1));
        const floats east = __builtin_shufflevector(cost, splat(INFINITY), SEQUENCE(1, 1));
        cost = lowered(self, flats, at, lowered(self, flats, at, cost, risen(west, from_west)), risen(east, from_east));
    }
    FLOATS_AT(costs) = cost;
    return lane_bits(cost < before);
}

/* Marks the vectors, and the blocks, beside the cells that changed. */
INLINE void wake(front *self, int vector, int y, uint32_t changed) {
    const uint64_t own = (uint64_t)1 << vector, all = ~(uint64_t)0 >> (64 - self->vectors);
    const bool first = changed & 1, last = changed >> (LANES - 1);
    const uint64_t beside = ((first ? own >> 1 : 0) | (last ? own << 1 : 0)) & all;
    self->pending[y] |= own | beside;
    self->pending[y + 1] |= beside;
    self->pending[y + 2] |= own | beside;
    const bool west = first && vector == 0, east = last && vector == self->vectors - 1, north = y == 0,
               south = y == self->height - 1;
    if (west | east | north | south)
        self->touched |= east << EAST | (east & south) << (EAST + 1) | south << SOUTH | (south & west) << (SOUTH + 1) |
                         west << WEST | (west & north) << (WEST + 1) | north << NORTH | (north & east) << (NORTH + 1);
}

INLINE void sweep(front *self, bool flats) {
    for (bool busy = true, upwards = false; busy; upwards = !upwards) {
        busy = false;
        for (int i = 0; i < self->height; i++) {
            const int y = upwards ? self->height - 1 - i : i;
            for (uint64_t *pending = &self->pending[y + 1]; *pending; busy = true) {
                const int vector = __builtin_ctzll(*pending);
                *pending &= *pending - 1;
                const uint32_t changed = relax(self, flats, vector * LANES, y);
                if (changed)
                    wake(self, vector, y, changed);
            }
        }
    }
}

unsigned TRN_KERNEL(trn_relax_block)(const trn_block *block, float gradient, bool unseen) {
    const bool flats = gradient == 0;
    front self = {trn_block_row(block, flats ? TRN_DISTANCE : TRN_LEVEL, 0),
                  trn_block_row(block, TRN_HEIGHT, 0),
                  trn_block_row(block, TRN_LEVEL, 0),
                  trn_block_row(block, TRN_DRAG, 0),
                  block->sheet->stride,
                  gradient,
                  block->cells.height,
                  (int)trn_divide_up(block->cells.width, LANES)};
    const uint64_t all = ~(uint64_t)0 >> (64 - self.vectors), ends = 1 | (uint64_t)1 << (self.vectors - 1);
    for (int y = 0; y < self.height; y++) {
        self.pending[y + 1] = unseen || y == 0 || y == self.height - 1 ? all : ends;
        self.lengths[y] = trn_lengths_at(&block->sheet->job->grid, block->cells.y + y);
    }
    if (flats)
        sweep(&self, true);
    else
        sweep(&self, false);
    return self.touched;
}
