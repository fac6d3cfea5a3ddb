/* One void and the ground around it, in memory. */
#ifndef TRN_FILL_VOIDS_PATCH_H
#define TRN_FILL_VOIDS_PATCH_H

#include "multigrid.h"
#include "terrain/grid.h"
#include "window.h"

#include <math.h>

typedef struct {
    int voids;
    double max_area;
    bool drain;
    int64_t test_holes;
    double test_radius;
    uint64_t seed;
    bool textured;
} trn_fill_settings;

/* Arrays hold the window's cells, row by row. Other voids are absent. */
typedef struct {
    trn_window window;
    double radius;    /* of the void, in cells */
    float *heights;   /* NaN unless the cell is fixed or filled */
    float *reference; /* NULL without one */
    uint8_t *roles;
    trn_spacing *spacing;
    double done; /* the progress to repeat when asking whether to cancel */
} trn_void_patch;

/* Close the patch whatever this returns. */
trn_status trn_open_patch(trn_void_patch *patch, trn_window window, bool with_reference, trn_context *context);
void trn_close_patch(trn_void_patch *patch);

/* About the most that a patch holds and allocates, given the cells of the chunks that hold a free cell. */
double trn_patch_bytes(double cells, double chunk_cells);

/* Gives heights to the free cells, unless none of them touches a fixed one. Those that follow the reference
 * become fixed. */
trn_status trn_fill_patch(trn_void_patch *patch, const trn_fill_settings *settings, trn_context *context);

/* Its steps. The plate starts from the heights in the free cells, and `relief` sets how closely it is solved. */
trn_status trn_bend_plate(const trn_void_patch *patch, double relief, trn_context *context);

/* Replaces `surface`, a copy of the filled heights, with pieces of the fixed ground. */
trn_status trn_borrow_texture(const trn_void_patch *patch, uint64_t seed, float *surface, trn_context *context);

/* Lowers free cells along the cheapest way out of each pit in or beside them. Unless it `insists`, a pit
 * that would need an implausibly deep cut stays. */
trn_status trn_cut_channels(const trn_void_patch *patch, double relief, bool insists, trn_context *context);

/* A plane with one value for each square of `step` cells of a patch. */
typedef struct {
    int width, height, step;
    float *cells;
} trn_coarse_plane;

typedef struct {
    int corner, to_right, to_below;
    float x, y;
} trn_coarse_place;

/* Where a cell of the patch falls among the plane's. */
static inline trn_coarse_place trn_place_in(const trn_coarse_plane *plane, int x, int y) {
    const float scale = 1 / (float)plane->step;
    const float u = TRN_MAX(((float)x + 0.5F) * scale - 0.5F, 0), v = TRN_MAX(((float)y + 0.5F) * scale - 0.5F, 0);
    const int left = TRN_MIN((int)u, plane->width - 1), top = TRN_MIN((int)v, plane->height - 1);
    return (trn_coarse_place){top * plane->width + left, left + 1 < plane->width,
                              top + 1 < plane->height ? plane->width : 0, u - (float)left, v - (float)top};
}

/* Bilinear. */
static inline float trn_coarse_value(const trn_coarse_plane *plane, trn_coarse_place at) {
    const float *upper = plane->cells + at.corner, *lower = upper + at.to_below;
    const float above = *upper + at.x * (upper[at.to_right] - *upper);
    const float below = *lower + at.x * (lower[at.to_right] - *lower);
    return above + at.y * (below - above);
}

#endif
