/* Works on strips with one bit a cell, so that 64 cells are tested at once. */
#include "water.h"

#include "window.h"

enum { REACH = 6, STRIP_WIDTH = 64 - 2 * REACH, STRIP_HEIGHT = 32, ROWS = STRIP_HEIGHT + 2 * REACH };

typedef struct {
    uint64_t like_east[ROWS], like_south[ROWS], zero[ROWS], sunk[ROWS];
} comparisons;

/* Packs 64 bytes of 0 or 1 into bits: one product gathers eight of them in its top byte. */
static uint64_t pack(const uint8_t *bytes) {
    uint64_t bits = 0;
    for (ptrdiff_t i = 0; i < 8; i++) {
        uint64_t eight;
        memcpy(&eight, bytes + 8 * i, sizeof eight);
        bits |= (eight * 0x0102040810204080U >> 56) << 8 * i;
    }
    return bits;
}

static void compare(trn_raster dem, float sea_level, trn_window strip, comparisons *found) {
    const trn_window seen = trn_around(strip, REACH, dem.window);
    const int skipped = seen.x - (strip.x - REACH);
    for (int y = seen.y; y < seen.y + seen.height; y++) {
        const float *row = trn_cell(dem, seen.x, y);
        uint8_t east[64] = {0}, south[64] = {0}, zero[64] = {0}, sunk[64] = {0};
        for (int x = 0; x + 1 < seen.width; x++)
            east[skipped + x] = row[x] == row[x + 1];
        for (int x = 0, end = y + 1 < seen.y + seen.height ? seen.width : 0; x < end; x++)
            south[skipped + x] = row[x] == row[x + dem.stride];
        for (int x = 0; x < seen.width; x++)
            zero[skipped + x] = row[x] == 0;
        for (int x = 0; x < seen.width; x++)
            sunk[skipped + x] = row[x] <= sea_level;
        const int index = y - (strip.y - REACH);
        found->like_east[index] = pack(east);
        found->like_south[index] = pack(south);
        found->zero[index] = pack(zero);
        found->sunk[index] = pack(sunk);
    }
}

static uint64_t widened(uint64_t bits) {
    return bits | bits << 1 | bits >> 1;
}

static void find_water(const comparisons *found, uint64_t *water) {
    uint64_t level_run[ROWS]; /* five equal cells start here */
    for (int y = 0; y < ROWS; y++) {
        const uint64_t pairs = found->like_east[y] & found->like_east[y] >> 1;
        level_run[y] = pairs & pairs >> 2;
    }
    for (int y = 0; y + 4 < ROWS; y++) {
        uint64_t corners = level_run[y + 4];
        for (int i = 0; i < 4; i++)
            corners &= level_run[y + i] & found->like_south[y + i];
        for (int i = 0; i < 5; i++)
            water[y + i] |= corners | corners << 1 | corners << 2 | corners << 3 | corners << 4;
    }
    const uint64_t *zero = found->zero;
    for (int y = 1; y + 1 < ROWS; y++)
        water[y] |= found->sunk[y] | (zero[y] & (zero[y] << 1 | zero[y] >> 1 | widened(zero[y - 1] | zero[y + 1])));
}

void trn_flag_water(trn_raster dem, float sea_level, trn_window cells, uint32_t *flags, ptrdiff_t stride,
                    uint32_t water, uint32_t shore) {
    const trn_tiling strips = trn_cut(cells, STRIP_WIDTH, STRIP_HEIGHT);
    for (int64_t i = 0; i < strips.count; i++) {
        const trn_window strip = trn_piece(&strips, i);
        comparisons found = {0};
        uint64_t wet[ROWS] = {0};
        compare(dem, sea_level, strip, &found);
        find_water(&found, wet);
        for (int y = 0; y < strip.height; y++) {
            const uint64_t *around = wet + y + REACH;
            const uint64_t here = around[0] >> REACH,
                           near =
                               widened(widened(around[-2] | around[-1] | around[0] | around[1] | around[2])) >> REACH;
            uint32_t *row = flags + (strip.y - cells.y + y) * stride + (strip.x - cells.x);
            for (int x = 0; near && x < strip.width; x++)
                row[x] |= here >> x & 1 ? water : near >> x & 1 ? shore : 0;
        }
    }
}
