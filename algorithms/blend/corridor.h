/* The ground on both sides of a seam, held in tiles, so that memory follows the seam. */
#ifndef TRN_CORRIDOR_H
#define TRN_CORRIDOR_H

#include "quilt.h"
#include "seam.h"
#include "surface.h"

enum { TRN_BEYOND, TRN_FINE_SIDE, TRN_COARSE_SIDE };

/* Cells are numbered tile by tile. Tile 0 stands for every tile that is not held, and is all TRN_BEYOND. */
typedef struct {
    const trn_grid *grid;
    const trn_seam *seam;
    double reach; /* on the coarse side, in metres */
    trn_tiling tiling;
    uint32_t *numbers; /* of each tile of the grid */
    struct trn_corridor_tile {
        trn_window cells;
        trn_spacing spacing;
        uint32_t around[3][3];
    } * tiles;
    size_t tile_count;
    float *heights;
    uint8_t *sides;
    uint8_t *steps; /* cells from the seam, up to 255 */
} trn_corridor;

/* Fills a window with heights, and marks the cells that are fine with any number, and the others with NaN. */
typedef trn_status trn_corridor_source(void *data, trn_raster heights, trn_raster fine, trn_context *context);

/* Picks the tiles, and takes no memory for cells yet. Close the corridor whatever this returns. */
trn_status trn_corridor_plan(trn_corridor *corridor, const trn_grid *grid, const trn_seam *seam, double reach,
                             trn_context *context);

trn_status trn_corridor_load(trn_corridor *corridor, trn_corridor_source *source, void *data, trn_context *context);

void trn_corridor_close(trn_corridor *corridor);

static inline size_t trn_corridor_cells(const trn_corridor *corridor) {
    return corridor->tile_count * TRN_QUILT_CELLS;
}

/* The cell at a column and row of the grid. */
static inline uint32_t trn_corridor_at(const trn_corridor *corridor, int x, int y) {
    return corridor->numbers[trn_tile_at(&corridor->tiling, x, y)] * TRN_QUILT_CELLS +
           (uint32_t)(y % TRN_QUILT_SIDE * TRN_QUILT_SIDE + x % TRN_QUILT_SIDE);
}

/* The cell at most a tile's side from another. */
static inline uint32_t trn_corridor_near(const trn_corridor *corridor, uint32_t cell, int across, int down) {
    enum { SIDE = TRN_QUILT_SIDE };
    const uint32_t x = cell % SIDE + (uint32_t)(SIDE + across), y = cell / SIDE % SIDE + (uint32_t)(SIDE + down);
    return corridor->tiles[cell / TRN_QUILT_CELLS].around[y / SIDE][x / SIDE] * TRN_QUILT_CELLS + y % SIDE * SIDE +
           x % SIDE;
}

/* The eight directions, with the sides before the corners. */
static inline int trn_sides_first(int turn) {
    return turn * 2 % TRN_NEIGHBOURS + turn / 4;
}

static inline uint32_t trn_corridor_step(const trn_corridor *corridor, uint32_t cell, int direction) {
    return trn_corridor_near(corridor, cell, trn_step_x[direction], trn_step_y[direction]);
}

#endif
