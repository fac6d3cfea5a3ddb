/* The steps from one lattice to another of half its spacing, and from a lattice to a raster's cells. */
#ifndef TRN_REFINE_KERNEL_H
#define TRN_REFINE_KERNEL_H

#include "cpu.h"

#include <stddef.h>
#include <stdint.h>

/* Lattices are held TRN_NODE_STRIDE to a row, which leaves room for kernels to overrun. */
enum { TRN_NODE_COLUMNS = 544, TRN_NODE_ROWS = 144, TRN_NODE_STRIDE = TRN_NODE_COLUMNS + 5 * TRN_MAX_LANES };

/* A filter is symmetric about both axes, and reaches one less than this many nodes. */
enum { TRN_FILTER_SIDE = 6, TRN_NOISE_ROWS = 16, TRN_SPARE_ROWS = TRN_NOISE_ROWS + TRN_FILTER_SIDE };

/* The Lagrange weights for the point midway between eight nodes, from the nearest pair outwards. */
static const float trn_midway_weights[4] = {1225.0F / 2048, -245.0F / 2048, 49.0F / 2048, -5.0F / 2048};

typedef enum { TRN_RULE_DIAMOND_SQUARE, TRN_RULE_MIDPOINT, TRN_RULE_SPECTRAL } trn_rule;

/* How many nodes around a parent decide its four children. */
static inline int trn_rule_margin(trn_rule rule) {
    return rule == TRN_RULE_SPECTRAL ? 4 : 1;
}

typedef struct {
    float of[TRN_FILTER_SIDE][TRN_FILTER_SIDE];
} trn_filter;

/* Some nodes of one level. */
typedef struct {
    float *heights;
    int64_t x, y;
    int width, height;
} trn_nodes;

typedef struct {
    trn_rule rule;
    uint64_t key;
    float amplitude;
    const trn_filter *filter; /* of the noise, for the spectral rule */
    float *spare;             /* TRN_SPARE_ROWS rows */
} trn_step;

TRN_DECLARE_KERNEL(void, trn_make_roots, const trn_step *step, float mean, trn_nodes roots);

/* Writes four children for each parent. The parents' margin can be read. */
TRN_DECLARE_KERNEL(void, trn_refine, const trn_step *step, trn_nodes parents, float *children);

/* Adds `weight` times the bilinear heights of points in a row to `out`, or sets them if `adding` is 0. Points lie
 * `down` past the row at `upper`, and `shares` past their `columns`. Both tables are padded to whole vectors. */
typedef struct {
    const int32_t *columns;
    const float *shares;
    int count, nodes;
    float weight;
    int adding;
    float *spare;
} trn_row_sampling;

TRN_DECLARE_KERNEL(void, trn_sample_nodes, const trn_row_sampling *points, const float *upper, float down, float *out);

#endif
