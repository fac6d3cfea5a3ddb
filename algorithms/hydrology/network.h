/* The river network that TRN_DIRECTION defines, and sums along it.
 *
 * Within a block the cells form trees. The cells of its rim join those to the trees of other blocks, in a graph that is
 * small enough to solve alone (after Barnes 2017, arXiv 1608.04431). */
#ifndef TRN_NETWORK_H
#define TRN_NETWORK_H

#include "route.h"

enum { TRN_RIM = 4 * TRN_BLOCK }; /* nodes of a block: its top, bottom, left and right */

typedef struct {
    double inflow, outflow;
    int32_t target;   /* the node in another block that it drains to, or -1 */
    int16_t exit;     /* the node of its own block by which its water leaves, or -1 */
    uint16_t waiting; /* for this many nodes upstream */
    bool entered;     /* by water from another block */
} trn_rim_node;

/* A cell of a block is numbered y * TRN_BLOCK + x. */
typedef struct {
    int count, roots;                                 /* roots drain to no cell of the block */
    uint16_t order[TRN_BLOCK_CELLS + TRN_NEIGHBOURS]; /* the roots first, and each other cell after its receiver */
    uint8_t directions[TRN_BLOCK_CELLS];
    union {
        double totals[TRN_BLOCK_CELLS];
        int32_t labels[TRN_BLOCK_CELLS];
    };
} trn_trees;

typedef struct {
    trn_sheet *sheet;
    trn_rim_node *nodes;
    int *root_counts;
    bool ordered; /* clear it when the directions change */
    uint16_t donor_steps[256][TRN_NEIGHBOURS];
    uint8_t donor_counts[256];
} trn_network;

/* Adds routing and a network to a plan. `lasts` if the network is open while routing. */
void trn_plan_network(const trn_grid *grid, bool lasts, trn_sheet_plan *plan);

/* Close the network whatever this returns. */
trn_status trn_network_open(trn_network *network, trn_sheet *sheet);
void trn_network_close(trn_network *network);

typedef struct {
    /* Sets what each cell of a block adds. It is called twice, and must give the same. */
    void (*supply)(const trn_block *block, void *data, double *totals);
    /* Takes the sum of that over each cell and all that drain through it. */
    void (*take)(const trn_block *block, void *data, const double *totals);
    trn_pass uses; /* the planes and ports of the two, and their share */
} trn_sum;

trn_status trn_accumulate(trn_network *network, const trn_sum *sum, void *data);

/* Supplies the area of each cell, times the input `weights` unless that is 0. */
void trn_supply_areas(const trn_block *block, int weights, double *totals);

/* Numbers the drainage basins from 1, and writes them to an output of labels. The sea is 0. */
trn_status trn_write_basins(trn_network *network, int port, double share, int64_t *count);

/* The trees of a block, in its workspace. A pass that calls it reads TRN_DIRECTION, and TRN_ORDER: which it writes
 * instead if the network is not ordered yet. */
trn_trees *trn_trees_of(const trn_network *network, const trn_block *block);

/* A pass with what trn_trees_of needs, after which the network is ordered. */
trn_status trn_network_pass(trn_network *network, trn_pass pass, void *data);

static inline int trn_receiver(const trn_trees *trees, int cell) {
    static const int steps[] = {1,  TRN_BLOCK + 1,  TRN_BLOCK,  TRN_BLOCK - 1,
                                -1, -TRN_BLOCK - 1, -TRN_BLOCK, -TRN_BLOCK + 1};
    return cell + steps[trees->directions[cell]];
}

/* The node of a cell on the rim of a block. */
static inline int trn_rim_slot(trn_window cells, int x, int y) {
    return y == 0 ? x : y == cells.height - 1 ? TRN_BLOCK + x : x == 0 ? 2 * TRN_BLOCK + y : 3 * TRN_BLOCK + y;
}

/* The cell of a node, or -1 if it has none. */
static inline int trn_rim_cell(trn_window cells, int slot) {
    const int side = slot / TRN_BLOCK, along = slot % TRN_BLOCK;
    const int x = side < 2    ? along
                  : side == 2 ? 0
                              : cells.width - 1,
              y = side >= 2   ? along
                  : side == 0 ? 0
                              : cells.height - 1;
    return x < cells.width && y < cells.height && trn_rim_slot(cells, x, y) == slot ? y * TRN_BLOCK + x : -1;
}

#endif
