/* Drainage basins: the cells whose water leaves the land by the same one. */
#include "network.h"

#include <stdlib.h>

enum { SEA_LABEL = 0, NO_LABEL = -1, ELSEWHERE = -2 };

/* Larger ones would have the bits of a NaN. */
static const int32_t most_labels = 0x7F000000;

typedef struct {
    const trn_network *network;
    int port;
    int32_t *labels; /* of the nodes */
    int64_t *before; /* how many basins end in each block, and then in those before it */
    bool joined;
} labelling;

static bool is_mouth(const trn_block *block, int cell, int direction) {
    const uint8_t *here = (const uint8_t *)trn_block_row(block, TRN_DIRECTION, cell / TRN_BLOCK) + cell % TRN_BLOCK;
    return direction == TRN_LEAVES ||
           (direction < TRN_NEIGHBOURS && here[trn_step(direction, block->sheet->stride)] == TRN_SEA);
}

static void label_block(const trn_block *block, void *data) {
    const labelling *self = data;
    trn_trees *trees = trn_trees_of(self->network, block);
    int32_t *rim = self->labels + block->index * TRN_RIM;
    int32_t last = self->joined ? (int32_t)self->before[block->index] : 0;
    for (int i = 0; i < trees->roots; i++) {
        const int cell = trees->order[i], direction = trees->directions[cell];
        trees->labels[cell] = is_mouth(block, cell, direction) ? ++last
                              : direction == TRN_SEA           ? SEA_LABEL
                              : direction == TRN_VOID          ? NO_LABEL
                              : self->joined ? rim[trn_rim_slot(block->cells, cell % TRN_BLOCK, cell / TRN_BLOCK)]
                                             : ELSEWHERE;
    }
    for (int i = trees->roots; i < trees->count; i++) {
        const int32_t downstream = trees->labels[trn_receiver(trees, trees->order[i])];
        trees->labels[trees->order[i]] = downstream == SEA_LABEL ? ++last : downstream;
    }
    for (int y = 0; self->joined && y < block->cells.height; y++)
        trn_block_output(block, self->port, y, trees->labels + y * TRN_BLOCK);
    if (self->joined)
        return;
    self->before[block->index] = last;
    for (int slot = 0; slot < TRN_RIM; slot++)
        rim[slot] = trn_rim_cell(block->cells, slot) < 0 ? NO_LABEL : trees->labels[trn_rim_cell(block->cells, slot)];
}

/* The node at which the water of a node enters its next block. */
static int64_t downstream_of(const trn_rim_node *nodes, int64_t node) {
    return nodes[node / TRN_RIM * TRN_RIM + nodes[node].exit].target;
}

static trn_status label(trn_network *network, labelling *self, double share, int64_t *count) {
    const int64_t blocks = network->sheet->blocks.count;
    int32_t *labels = self->labels;
    TRN_TRY(trn_network_pass(network, (trn_pass){label_block, .share = share / 2}, self));
    *count = 0;
    for (int64_t block = 0; block < blocks; block++) {
        const int64_t own = self->before[block];
        if (*count + own > most_labels)
            return trn_fail(network->sheet->context, TRN_BAD_INPUT,
                            "there are more basins than 32-bit labels can number");
        for (int64_t node = block * TRN_RIM; node < (block + 1) * TRN_RIM; node++)
            labels[node] += labels[node] > 0 ? (int32_t)*count : 0;
        self->before[block] = *count;
        *count += own;
    }
    for (int64_t source = 0; source < blocks * TRN_RIM; source++) {
        int64_t end = source;
        while (labels[end] == ELSEWHERE)
            end = downstream_of(network->nodes, end);
        for (int64_t node = source; node != end; node = downstream_of(network->nodes, node))
            labels[node] = labels[end];
    }
    self->joined = true;
    return trn_network_pass(network, (trn_pass){label_block, .outputs = TRN_BIT(self->port), .share = share / 2}, self);
}

trn_status trn_write_basins(trn_network *network, int port, double share, int64_t *count) {
    const size_t blocks = (size_t)network->sheet->blocks.count;
    labelling self = {network, port, calloc(blocks * TRN_RIM, sizeof *self.labels),
                      calloc(blocks, sizeof *self.before)};
    const trn_status status =
        self.labels && self.before ? label(network, &self, share, count) : trn_out_of_memory(network->sheet->context);
    free(self.labels);
    free(self.before);
    return status;
}
