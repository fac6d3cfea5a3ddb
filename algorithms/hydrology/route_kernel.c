#include "route_kernel.h"

#include "hash.h"
#include "simd.h"

/* A flat is half as hard to cross under water this deep, as a share of the cell. */
static const float easy_depth = 0.002F;

INLINE ints all(int value) {
    return value + (ints){0};
}

/* By way of 16 bits, which compilers turn into two packs. */
INLINE octets narrowed(ints value) {
    return __builtin_convertvector(__builtin_convertvector(value, halves), octets);
}

/* Four random bits for each neighbour of each cell. */
INLINE uints dice_at(uint32_t row_key, int x) {
    uints bits = ((uints)(lane_index() + x) + row_key) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return bits ^ bits >> 16;
}

void TRN_KERNEL(trn_direct_slopes)(const trn_block *block, void *routing) {
    const trn_routing rules = *(const trn_routing *)routing;
    const ptrdiff_t stride = block->sheet->stride;
    for (int y = 0; y < block->cells.height; y++) {
        const trn_lengths lengths = trn_lengths_at(&block->sheet->job->grid, block->cells.y + y);
        const float *heights = trn_block_row(block, TRN_HEIGHT, y), *levels = trn_block_row(block, TRN_LEVEL, y);
        const uint8_t *flags = rules.sea_flags ? trn_block_row(block, rules.flag_plane, y) : NULL;
        float *distances = trn_block_row(block, TRN_DISTANCE, y), per_length[TRN_NEIGHBOURS];
        uint16_t *drags = trn_block_row(block, TRN_DRAG, y);
        uint8_t *directions = trn_block_row(block, TRN_DIRECTION, y);
        const uint32_t row_key = (uint32_t)trn_hash(trn_stage_key(rules.seed, 1), block->cells.y + y);
        for (int d = 0; d < TRN_NEIGHBOURS; d++)
            per_length[d] = 1 / lengths.to[d];
        for (int x = 0, width = block->cells.width; x < width; x += LANES) {
            const floats level = FLOATS_AT(levels + x), depth = level - FLOATS_AT(heights + x);
            const uints dice = dice_at(row_key, block->cells.x + x);
            floats steepest = splat(-1);
            ints direction = all(TRN_FLAT), banks = {0}, on_margin = {0};
#pragma GCC unroll 8
            for (int d = 0; d < TRN_NEIGHBOURS; d++) {
                const floats drop = level - FLOATS_AT(levels + x + trn_step(d, stride));
                floats slope = drop * per_length[d];
                if (rules.wander > 0)
                    slope *= 1 + to_floats((ints)(dice >> 4 * d & 15)) * (rules.wander / 15);
                const ints steeper = (drop > 0) & (slope > steepest);
                direction = choose_ints(steeper, all(d), direction);
                steepest = choose(steeper, slope, steepest);
                banks -= drop < 0;
                on_margin |= drop != drop; // NOLINT(misc-redundant-expression): NaN
            }
            ints is_sea = isnan(rules.sea_level) ? (direction == TRN_FLAT) & (level == 0) & (depth == 0)
                                                 : level <= rules.sea_level;
            if (flags)
                is_sea |= (widened_bytes(flags + x) & rules.sea_flags) != 0;
            direction = choose_ints(on_margin & (direction == TRN_FLAT), all(TRN_LEAVES), direction);
            direction = choose_ints(level >= -INFINITY, choose_ints(is_sea, all(TRN_SEA), direction), all(TRN_VOID));
            const floats drag = (1 + to_floats(banks) * 0.5F) / (1 + depth * (per_length[1] * (1 / easy_depth)));
            const ints flat = direction == TRN_FLAT;
            VECTOR_AT(halves, drags + x) =
                __builtin_convertvector(flat & ((ints)maximum(drag, splat(0x1p-16F)) >> 16), halves);
            FLOATS_AT(distances + x) = choose(flat, splat(INFINITY), splat(0));
            VECTOR_AT(octets, directions + x) = narrowed(direction);
        }
    }
}

void TRN_KERNEL(trn_direct_flats)(const trn_block *block, void *unused) {
    (void)unused;
    const ptrdiff_t stride = block->sheet->stride;
    for (int y = 0; y < block->cells.height; y++) {
        const trn_lengths lengths = trn_lengths_at(&block->sheet->job->grid, block->cells.y + y);
        const float *levels = trn_block_row(block, TRN_LEVEL, y), *distances = trn_block_row(block, TRN_DISTANCE, y);
        const uint16_t *drags = trn_block_row(block, TRN_DRAG, y);
        uint8_t *directions = trn_block_row(block, TRN_DIRECTION, y);
        for (int x = 0, width = block->cells.width; x < width; x += LANES) {
            const floats distance = FLOATS_AT(distances + x);
            if (!any(distance > 0))
                continue;
            const floats drag = (floats)((uints)widened_halves(drags + x) << 16);
            ints direction = widened_bytes(directions + x);
            floats cheapest = splat(INFINITY);
#pragma GCC unroll 8
            for (int d = 0; d < TRN_NEIGHBOURS; d++) {
                const ptrdiff_t beside = x + trn_step(d, stride);
                const floats cost = FLOATS_AT(distances + beside) + drag * lengths.to[d];
                const ints cheaper = (FLOATS_AT(levels + beside) == FLOATS_AT(levels + x)) &
                                     (FLOATS_AT(distances + beside) < distance) & (cost < cheapest);
                direction = choose_ints(cheaper, all(d), direction);
                cheapest = choose(cheaper, cost, cheapest);
            }
            VECTOR_AT(octets, directions + x) = narrowed(direction);
        }
    }
}
