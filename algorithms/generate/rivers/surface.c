/* Finished heights are cached in tiles of the grid's own lattice. Each block of missing tiles is solved and
 * projected by one thread, from a parent level that is fetched once for them all. */
#include "surface.h"

#include "hash.h"
#include "mosaic.h"
#include "projection.h"
#include "pyramid.h"
#include "tile_cache.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { TILE = 128, BLOCK_TILES = 4, SURFACE_LAYER = 1000 };

typedef struct {
    trn_pyramid pyramid;
    trn_projection projection;
    int64_t origin_x, origin_y; /* the grid's first cell on its lattice */
    trn_raster piece;
    trn_tile_key key;
    trn_mosaic mosaic;
    trn_tiling blocks;
    trn_land parent;
    atomic_bool starved;
} request;

static trn_tile_key key_for(const trn_world *world, const trn_projection *view) {
    const trn_grid *grid = view->grid;
    const double values[] = {view->across.x,
                             view->across.y,
                             view->down.x,
                             view->down.y,
                             view->anchor.column - floor(view->anchor.column),
                             view->anchor.row - floor(view->anchor.row),
                             grid->ground == TRN_GROUND_GEOGRAPHIC ? grid->transform[5] * grid->unit : 0,
                             view->averaged,
                             view->level};
    return (trn_tile_key){{trn_hash_reals(world->identity[0], values, TRN_COUNT(values)),
                           trn_hash_reals(world->identity[1], values, TRN_COUNT(values))},
                          SURFACE_LAYER};
}

static trn_tile_key key_at(const request *self, int column, int row) {
    trn_tile_key key = self->key;
    key.column = self->mosaic.left + column;
    key.row = self->mosaic.top + row;
    return key;
}

static trn_region on_grid(const request *self, trn_window tiles) {
    const trn_region cells = trn_mosaic_cells(&self->mosaic, tiles);
    return (trn_region){cells.x - self->origin_x, cells.y - self->origin_y, cells.width, cells.height};
}

/* The part of a tile that the piece wants, counted from the tile's corner, and where it goes. */
static trn_window wanted_of(const request *self, int column, int row, trn_tile_view *target) {
    const trn_region tile = on_grid(self, (trn_window){column, row, 1, 1});
    const trn_window piece = self->piece.window;
    const trn_window part =
        trn_overlap((trn_window){(int)(piece.x - tile.x), (int)(piece.y - tile.y), piece.width, piece.height},
                    (trn_window){0, 0, TILE, TILE});
    *target =
        (trn_tile_view){{part.width ? trn_cell(self->piece, (int)(tile.x + part.x), (int)(tile.y + part.y)) : NULL},
                        1,
                        self->piece.stride};
    return part;
}

static void deliver(const request *self, trn_window tiles, float *heights) {
    const ptrdiff_t stride = (ptrdiff_t)tiles.width * TILE;
    TRN_EACH_TILE(tiles, x, y) {
        const trn_tile_key key = key_at(self, x, y);
        const trn_tile_view tile = {{heights + ((y - tiles.y) * stride + (x - tiles.x)) * TILE}, 1, stride};
        trn_tile_view target;
        const trn_window part = wanted_of(self, x, y, &target);
        trn_tile_keep(&key, TILE, TILE, &tile, false);
        for (ptrdiff_t row = 0; target.planes[0] && row < part.height; row++)
            memcpy(target.planes[0] + row * target.stride, tile.planes[0] + (part.y + row) * stride + part.x,
                   (size_t)part.width * sizeof(float));
    }
}

static void solve_block(void *data, int64_t index, int worker) {
    request *self = data;
    const trn_window tiles = trn_mosaic_missing(&self->mosaic, trn_piece(&self->blocks, index));
    if (tiles.width == 0)
        return;
    const trn_region cells = on_grid(self, tiles);
    float *heights = malloc((size_t)cells.width * (size_t)cells.height * sizeof *heights);
    trn_land land = {0};
    bool done = heights && trn_land_new(&land, trn_region_under(&self->projection, cells), true);
    if (done) {
        trn_solve_level(&self->pyramid.world, self->projection.level, &self->parent, &land,
                        self->pyramid.shops[worker]);
        done = trn_project(&self->projection, &land, cells, heights, cells.width);
    }
    if (done)
        deliver(self, tiles, heights);
    else
        self->starved = true;
    trn_land_free(&land);
    free(heights);
}

/* Solves what is missing of `tiles`, in halves while the levels above them would take too much memory. */
static trn_status solve(request *self, trn_window tiles) {
    tiles = trn_mosaic_missing(&self->mosaic, tiles);
    if (tiles.width == 0)
        return TRN_OK;
    const trn_region under = trn_region_under(&self->projection, on_grid(self, tiles));
    const double level_cells = (double)under.width * under.height;
    if (level_cells > fmin(8e6, (double)trn_memory_budget(self->pyramid.context) / 16) && trn_cell_count(tiles) > 1) {
        const bool wide = tiles.width > tiles.height;
        const trn_tiling halves =
            trn_cut(tiles, wide ? (tiles.width + 1) / 2 : tiles.width, wide ? tiles.height : (tiles.height + 1) / 2);
        TRN_TRY(solve(self, trn_piece(&halves, 0)));
        return solve(self, trn_piece(&halves, 1));
    }
    const double level_cells_per_tile = level_cells / (double)trn_cell_count(tiles);
    self->blocks = trn_cut_evenly(tiles, level_cells_per_tile > 6 * TILE * TILE ? 1 : BLOCK_TILES);
    trn_status status = trn_pyramid_parent(&self->pyramid, self->projection.level, under, &self->parent);
    if (status == TRN_OK)
        status = trn_pyramid_run(&self->pyramid, self->blocks.count, solve_block, self);
    trn_land_free(&self->parent);
    return status == TRN_OK && self->starved ? trn_out_of_memory(self->pyramid.context) : status;
}

/* Marks what is not in the cache. A reader of a few long rows will soon want the next ones, and a thin block
 * is mostly halo, so under a missing tile the block is made whole. */
static void read_cached(request *self, int rows_wanted) {
    const trn_mosaic *mosaic = &self->mosaic;
    TRN_EACH_TILE(mosaic->all, x, y) {
        bool *missing = &mosaic->missing[y * mosaic->all.width + x];
        const trn_tile_key key = key_at(self, x, y);
        trn_tile_view target;
        const trn_window part = wanted_of(self, x, y, &target);
        *missing = (y < rows_wanted || missing[-mosaic->all.width]) && !trn_tile_read(&key, part, &target);
    }
}

trn_status trn_rivers_fill(const trn_job *job, const void *settings, trn_raster piece, trn_context *context) {
    const trn_window window = piece.window;
    request self = {
        .pyramid.context = context, .projection = trn_projection_for(&job->grid, job->averaged), .piece = piece};
    trn_world_begin(&self.pyramid.world, settings, &job->grid);
    self.pyramid.level = self.projection.level;
    self.pyramid.world.averaged = job->averaged;
    self.key = key_for(&self.pyramid.world, &self.projection);
    self.origin_x = (int64_t)floor(self.projection.anchor.column);
    self.origin_y = (int64_t)floor(self.projection.anchor.row);
    self.mosaic = trn_mosaic_over(
        (trn_region){self.origin_x + window.x, self.origin_y + window.y, window.width, window.height}, TILE);

    const int rows_wanted = self.mosaic.all.height, rows_left = (job->grid.height - window.y) / TILE;
    if (window.width > 4 * window.height && window.width > TILE)
        self.mosaic.all.height = TRN_MAX(rows_wanted, TRN_MIN(rows_left, rows_wanted + BLOCK_TILES - 1));
    bool missing[(TRN_SURFACE_WIDTH / TILE + 1) * (TRN_SURFACE_HEIGHT / TILE + BLOCK_TILES)];
    self.mosaic.missing = missing;
    read_cached(&self, rows_wanted);
    const trn_status status = solve(&self, self.mosaic.all);
    trn_pyramid_close(&self.pyramid);
    return status;
}
