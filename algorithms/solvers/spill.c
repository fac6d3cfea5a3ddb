#include "spill.h"

#include "heap.h"

#include <math.h>

enum { DIGIT_BITS = 11, DIGITS = 3, RADIX = 1 << DIGIT_BITS };

static inline uint32_t digit_of(const trn_saddle *saddle, int place) {
    return trn_float_rank(saddle->height) >> place * DIGIT_BITS & (RADIX - 1);
}

/* A radix sort by height. With an odd count of digits, it ends in `to`. */
static void sort(trn_saddle *from, trn_saddle *to, size_t count) {
    uint32_t starts[DIGITS][RADIX] = {0};
    for (size_t i = 0; i < count; i++)
        for (int place = 0; place < DIGITS; place++)
            starts[place][digit_of(&from[i], place)]++;
    for (int place = 0; place < DIGITS; place++) {
        for (uint32_t digit = 0, start = 0; digit < RADIX; digit++) {
            const uint32_t size = starts[place][digit];
            starts[place][digit] = start;
            start += size;
        }
        for (size_t i = 0; i < count; i++)
            to[starts[place][digit_of(&from[i], place)]++] = from[i];
        trn_saddle *sorted = to;
        to = from;
        from = sorted;
    }
}

static inline uint32_t head_of(trn_basin *basins, uint32_t basin) {
    uint32_t head = basins[basins[basin].head].head;
    while (basins[head].head != head)
        head = basins[head].head = basins[basins[head].head].head;
    return basins[basin].head = head;
}

size_t trn_find_spills(trn_basin *basins, uint32_t basin_count, uint32_t drain_count, trn_saddle *saddles,
                       trn_saddle *spare, size_t saddle_count) {
    for (uint32_t i = 0; i < basin_count; i++)
        basins[i] = (trn_basin){-INFINITY, i < drain_count ? i : 0, i, i};
    sort(saddles, spare, saddle_count);
    size_t kept = 0;
    for (size_t i = 0; i < saddle_count; i++) {
        const uint32_t a = head_of(basins, spare[i].a), b = head_of(basins, spare[i].b);
        if (a == b)
            continue;
        /* The lower number heads a set, so a set that has a drain is headed by one. */
        const uint32_t head = a < b ? a : b, joining = a < b ? b : a;
        basins[joining].head = head;
        if (joining < drain_count) {
            saddles[kept++] = (trn_saddle){head, joining, spare[i].height};
        } else if (head < drain_count) {
            uint32_t member = joining;
            do {
                basins[member].level = spare[i].height;
                basins[member].drain = head;
                member = basins[member].next;
            } while (member != joining);
        } else {
            const uint32_t next = basins[head].next;
            basins[head].next = basins[joining].next;
            basins[joining].next = next;
        }
    }
    return kept;
}
