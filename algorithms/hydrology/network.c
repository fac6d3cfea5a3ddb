#include "network.h"

#include "field.h"

#include <stdlib.h>

enum { GUARD = TRN_BLOCK + 64, FOLLOWED = UINT16_MAX };

typedef struct {
    trn_trees trees;
    uint8_t inward[GUARD + TRN_BLOCK_CELLS + GUARD]; /* directions, but TRN_VOID for those that leave the block */
    uint8_t donors[TRN_BLOCK_CELLS];                 /* a bit for each neighbour that drains to the cell */
    int16_t exits[TRN_BLOCK_CELLS];
} workspace;

void trn_plan_network(const trn_grid *grid, bool lasts, trn_sheet_plan *plan) {
    const double bytes = trn_block_count(grid) * (TRN_RIM * (sizeof(trn_rim_node) + sizeof(int32_t)) + 16);
    trn_plan_route(grid, plan);
    plan->work_bytes = TRN_MAX(plan->work_bytes, sizeof(workspace));
    plan->other_bytes = lasts ? plan->other_bytes + bytes : fmax(plan->other_bytes, bytes);
}

trn_status trn_network_open(trn_network *network, trn_sheet *sheet) {
    *network = (trn_network){sheet};
    if (sheet->blocks.count > INT32_MAX / TRN_RIM)
        return trn_fail(sheet->context, TRN_BAD_REQUEST, "this operation takes at most 2^37 cells");
    for (int donors = 0; donors < 256; donors++)
        for (int d = 0; d < TRN_NEIGHBOURS; d++)
            if (donors >> d & 1)
                network->donor_steps[donors][network->donor_counts[donors]++] = (uint16_t)trn_step(d, TRN_BLOCK);
    network->nodes = malloc((size_t)sheet->blocks.count * TRN_RIM * sizeof *network->nodes);
    network->root_counts = malloc((size_t)sheet->blocks.count * sizeof *network->root_counts);
    return network->nodes && network->root_counts ? TRN_OK : trn_out_of_memory(sheet->context);
}

void trn_network_close(trn_network *network) {
    free(network->nodes);
    free(network->root_counts);
    network->nodes = NULL;
    network->root_counts = NULL;
}

/* The node that a cell of the rim drains to in another block, or -1. */
static int32_t target_of(const trn_block *block, int cell, int direction) {
    if (direction >= TRN_NEIGHBOURS)
        return -1;
    const trn_tiling *blocks = &block->sheet->blocks;
    const int x = block->cells.x + cell % TRN_BLOCK + trn_step_x[direction];
    const int y = block->cells.y + cell / TRN_BLOCK + trn_step_y[direction];
    const int64_t index = y / TRN_BLOCK * blocks->columns + x / TRN_BLOCK;
    if (index == block->index)
        return -1;
    return (int32_t)(index * TRN_RIM + trn_rim_slot(trn_piece(blocks, index), x % TRN_BLOCK, y % TRN_BLOCK));
}

static void find_donors(const trn_network *network, const trn_block *block, workspace *work) {
    trn_rim_node *nodes = network->nodes + block->index * TRN_RIM;
    const int cells = block->cells.height * TRN_BLOCK;
    uint8_t *inward = work->inward + GUARD;
    memset(work->inward, TRN_VOID, sizeof work->inward);
    memcpy(inward, work->trees.directions, (size_t)cells);
    for (int slot = 0; slot < TRN_RIM; slot++) {
        const int cell = trn_rim_cell(block->cells, slot);
        nodes[slot] = (trn_rim_node){.target = cell < 0 ? -1 : target_of(block, cell, inward[cell]), .exit = -1};
        if (nodes[slot].target >= 0)
            inward[cell] = TRN_VOID;
    }
    for (int cell = 0; cell < cells; cell++) {
        uint8_t donors = 0;
#pragma GCC unroll 8
        for (int d = 0; d < TRN_NEIGHBOURS; d++)
            donors |= inward[cell + trn_step(d, TRN_BLOCK)] == (d ^ 4) ? (uint8_t)(1 << d) : 0;
        work->donors[cell] = donors;
    }
}

static int list_roots(trn_window cells, workspace *work) {
    const uint8_t *inward = work->inward + GUARD;
    int count = 0;
    for (int y = 0; y < cells.height; y++)
        for (int x = 0; x < cells.width; x += 8) {
            uint64_t eight;
            memcpy(&eight, inward + y * TRN_BLOCK + x, sizeof eight);
            for (int i = x; eight & 0xF8F8F8F8F8F8F8F8U && i < TRN_MIN(x + 8, cells.width); i++)
                if (inward[y * TRN_BLOCK + i] >= TRN_NEIGHBOURS)
                    work->trees.order[count++] = (uint16_t)(y * TRN_BLOCK + i);
        }
    return count;
}

/* Breadth first from the roots. Each cell writes eight places and keeps as many as it has donors: no branch. */
static void put_in_order(const trn_network *network, const trn_block *block, workspace *work) {
    typedef uint16_t eight_cells __attribute__((vector_size(16)));
    trn_trees *trees = &work->trees;
    trn_rim_node *nodes = network->nodes + block->index * TRN_RIM;
    find_donors(network, block, work);
    const int roots = network->root_counts[block->index] = list_roots(block->cells, work);
    for (int head = 0, tail = roots; head < tail; head++) {
        const uint16_t cell = trees->order[head];
        const uint8_t donors = work->donors[cell];
        eight_cells upstream;
        memcpy(&upstream, network->donor_steps[donors], sizeof upstream);
        upstream += cell;
        memcpy(trees->order + tail, &upstream, sizeof upstream);
        tail += network->donor_counts[donors];
    }
    for (int i = 0; i < roots; i++) {
        const int cell = trees->order[i];
        const bool leaves = trees->directions[cell] < TRN_NEIGHBOURS;
        work->exits[cell] = (int16_t)(leaves ? trn_rim_slot(block->cells, cell % TRN_BLOCK, cell / TRN_BLOCK) : -1);
    }
    for (int i = roots, count = trees->count; i < count; i++)
        work->exits[trees->order[i]] = work->exits[trn_receiver(trees, trees->order[i])];
    for (int slot = 0; slot < TRN_RIM; slot++)
        if (trn_rim_cell(block->cells, slot) >= 0)
            nodes[slot].exit = work->exits[trn_rim_cell(block->cells, slot)];
}

trn_trees *trn_trees_of(const trn_network *network, const trn_block *block) {
    workspace *work = block->work;
    trn_trees *trees = &work->trees;
    const size_t width = (size_t)block->cells.width;
    trees->count = (int)trn_cell_count(block->cells);
    for (int y = 0; y < block->cells.height; y++) {
        memcpy(trees->directions + y * TRN_BLOCK, trn_block_row(block, TRN_DIRECTION, y), width);
        memset(trees->directions + y * TRN_BLOCK + width, TRN_VOID, TRN_BLOCK - width);
    }
    if (!network->ordered)
        put_in_order(network, block, work);
    for (int y = 0; y < block->cells.height; y++) {
        uint16_t *kept = trn_block_row(block, TRN_ORDER, y), *listed = trees->order + (size_t)y * width;
        memcpy(network->ordered ? listed : kept, network->ordered ? kept : listed, width * sizeof *kept);
    }
    trees->roots = network->root_counts[block->index];
    return trees;
}

trn_status trn_network_pass(trn_network *network, trn_pass pass, void *data) {
    pass.reads |= TRN_BIT(TRN_DIRECTION);
    *(network->ordered ? &pass.reads : &pass.writes) |= TRN_BIT(TRN_ORDER);
    TRN_TRY(trn_sheet_pass(network->sheet, &pass, data));
    network->ordered = true;
    return TRN_OK;
}

typedef struct {
    const trn_network *network;
    const trn_sum *sum;
    void *data;
    bool joined; /* the inflows are known */
} summing;

static void sum_block(const trn_block *block, void *data) {
    const summing *self = data;
    trn_trees *trees = trn_trees_of(self->network, block);
    trn_rim_node *nodes = self->network->nodes + block->index * TRN_RIM;
    self->sum->supply(block, self->data, trees->totals);
    for (int slot = 0; self->joined && slot < TRN_RIM; slot++)
        if (nodes[slot].entered)
            trees->totals[trn_rim_cell(block->cells, slot)] += nodes[slot].inflow;
    for (int i = trees->count - 1, roots = trees->roots; i >= roots; i--)
        trees->totals[trn_receiver(trees, trees->order[i])] += trees->totals[trees->order[i]];
    if (self->joined)
        self->sum->take(block, self->data, trees->totals);
    for (int slot = 0; !self->joined && slot < TRN_RIM; slot++) {
        nodes[slot].inflow = nodes[slot].waiting = 0;
        nodes[slot].outflow = nodes[slot].target < 0 ? 0 : trees->totals[trn_rim_cell(block->cells, slot)];
    }
}

/* The exit that the water of an exit takes next, or -1. */
static int64_t next_exit(const trn_rim_node *nodes, int64_t node) {
    const int32_t target = nodes[node].target;
    return target < 0 || nodes[target].exit < 0 ? -1 : target / TRN_RIM * TRN_RIM + nodes[target].exit;
}

static void join_blocks(trn_rim_node *nodes, int64_t count) {
    for (int64_t node = 0; node < count; node++)
        if (next_exit(nodes, node) >= 0)
            nodes[next_exit(nodes, node)].waiting++;
    for (int64_t source = 0; source < count; source++)
        for (int64_t node = source; node >= 0 && nodes[node].target >= 0 && nodes[node].waiting == 0;) {
            const double outflow = nodes[node].outflow;
            nodes[node].waiting = FOLLOWED;
            nodes[nodes[node].target].inflow += outflow;
            nodes[nodes[node].target].entered = true;
            node = next_exit(nodes, node);
            if (node >= 0) {
                nodes[node].outflow += outflow;
                nodes[node].waiting--;
            }
        }
}

trn_status trn_accumulate(trn_network *network, const trn_sum *sum, void *data) {
    summing self = {network, sum, data};
    trn_pass last = sum->uses;
    last.visit = sum_block;
    last.share /= 2;
    TRN_TRY(trn_network_pass(network, (trn_pass){sum_block, last.reads, .inputs = last.inputs, .share = last.share},
                             &self));
    join_blocks(network->nodes, network->sheet->blocks.count * TRN_RIM);
    self.joined = true;
    return trn_network_pass(network, last, &self);
}

void trn_supply_areas(const trn_block *block, int weights, double *totals) {
    for (int y = 0, width = block->cells.width; y < block->cells.height; y++, totals += TRN_BLOCK) {
        const double area = trn_cell_area(&block->sheet->job->grid, block->cells.y + y);
        const float *given = weights ? trn_block_input(block, weights, y) : NULL;
        for (int x = 0; x < width; x++)
            totals[x] = area * trn_field_value(given, x, 1);
    }
}
