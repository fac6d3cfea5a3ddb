/* Terrain made by halving an endless lattice again and again. Only the nodes under a view, and a margin at each
 * level, are ever made. */
#ifndef TRN_REFINE_H
#define TRN_REFINE_H

#include "refine_kernel.h"
#include "view.h"

enum { TRN_MOST_ITERATIONS = 40 };

typedef struct {
    trn_rule rule;
    uint64_t key;           /* level i draws from trn_hash(key, i) */
    trn_spacing extent;     /* between roots */
    int64_t iterations;     /* or TRN_AUTO, for as many as the full raster's cells can show */
    double mean, deviation; /* of the finished ground */
    double root_mean;
    double root_amplitude; /* of the noise at the roots */
    double amplitude;      /* of the noise of the first iteration */
    double ratio;          /* of each iteration's amplitude to the last one's */
    const double *corners; /* optional: NW, NE, SW, SE heights for the roots, NaN for random, mirrored endlessly */
    const trn_filter *root_filter, *filter;
} trn_refinement;

typedef struct {
    trn_view_work view;
    _Alignas(64) float levels[2][(TRN_NODE_ROWS + 4) * TRN_NODE_STRIDE];
    float spare[TRN_SPARE_ROWS * TRN_NODE_STRIDE];
} trn_refine_work;

int trn_iterations_for(const trn_refinement *terrain, const trn_view *view);

/* Draws as a trn_painter does: the subject is a trn_refinement, and the work a trn_refine_work. */
void trn_draw_refined(const trn_view *view, const void *subject, void *work);

#endif
