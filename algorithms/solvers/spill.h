/* Spill levels in a graph of basins: how high water must rise in each before it reaches a drain.
 * Kruskal's algorithm takes the saddles from the lowest up. */
#ifndef TRN_SPILL_H
#define TRN_SPILL_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t a, b;
    float height;
} trn_saddle;

typedef struct {
    float level;         /* -infinity for a drain, and for a basin that reaches none */
    uint32_t drain;      /* one that it reaches at that level */
    uint32_t head, next; /* of its set, and in the ring of that set's members */
} trn_basin;

/* The first `drain_count` basins are drains. `spare` has room for as many saddles as there are.
 * Returns how many saddles it left at the start of `saddles`: the spanning forest of the drains. */
size_t trn_find_spills(trn_basin *basins, uint32_t basin_count, uint32_t drain_count, trn_saddle *saddles,
                       trn_saddle *spare, size_t saddle_count);

#endif
