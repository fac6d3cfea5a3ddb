/* Levels are cached in small tiles, so that a cold window solves little more than it needs, but solved in
 * large blocks of them, so that little is spent on halos. */
#include "pyramid.h"

#include "huge_pages.h"
#include "mosaic.h"
#include "tile_cache.h"

#include <stdlib.h>

enum { TILE = 32 };

trn_status trn_pyramid_run(trn_pyramid *pyramid, int64_t count, trn_task *task, void *data) {
    const int64_t affordable = (int64_t)(trn_memory_budget(pyramid->context) / 4 / trn_workshop_bytes());
    const int threads = (int)TRN_CLAMP(TRN_MIN(count, affordable), 1, trn_threads_for(pyramid->context, 1e9));
    const bool first = !pyramid->shops[0];
    for (int i = 0; i < threads; i++) {
        if (!pyramid->shops[i])
            pyramid->shops[i] = aligned_alloc(64, trn_workshop_bytes());
        if (!pyramid->shops[i])
            return trn_out_of_memory(pyramid->context);
        trn_ask_for_huge_pages(pyramid->shops[i], trn_workshop_bytes());
    }
    if (first)
        trn_world_choose_fields(&pyramid->world, &pyramid->shops[0]->fractal);
    trn_parallel_for(threads, count, task, data);
    return TRN_OK;
}

typedef struct {
    trn_pyramid *pyramid;
    int level;
    const trn_land *land;
    trn_land parent;
    trn_mosaic mosaic;
    trn_tiling blocks;
} fetch;

static bool exchange_tile(const fetch *self, int column, int row, bool keeping) {
    const uint64_t *identity = self->pyramid->world.identity;
    const trn_land tile = trn_land_part(self->land, trn_mosaic_cells(&self->mosaic, (trn_window){column, row, 1, 1}));
    const trn_tile_key key = {
        {identity[0], identity[1]}, self->level, self->mosaic.left + column, self->mosaic.top + row};
    trn_tile_view view = {.count = TRN_LAND_INHERITED_PLANES, .stride = tile.stride};
    memcpy(view.planes, tile.planes, sizeof tile.planes);
    if (keeping)
        trn_tile_keep(&key, TILE, TILE, &view, self->level > self->pyramid->level + 2);
    return keeping || trn_tile_read(&key, (trn_window){0, 0, TILE, TILE}, &view);
}

static void solve_block(void *data, int64_t index, int worker) {
    const fetch *self = data;
    const trn_window tiles = trn_mosaic_missing(&self->mosaic, trn_piece(&self->blocks, index));
    if (tiles.width == 0)
        return;
    const trn_land block = trn_land_part(self->land, trn_mosaic_cells(&self->mosaic, tiles));
    trn_solve_level(&self->pyramid->world, self->level, &self->parent, &block, self->pyramid->shops[worker]);
    TRN_EACH_TILE(tiles, x, y) {
        exchange_tile(self, x, y, true);
    }
}

static trn_status complete(fetch *self) {
    TRN_EACH_TILE(self->mosaic.all, x, y) {
        self->mosaic.missing[y * self->mosaic.all.width + x] = !exchange_tile(self, x, y, false);
    }
    const trn_window missing = trn_mosaic_missing(&self->mosaic, self->mosaic.all);
    if (missing.width == 0)
        return TRN_OK;
    self->blocks = trn_cut_evenly(missing, trn_level_block(&self->pyramid->world, self->level) / TILE);
    TRN_TRY(trn_pyramid_parent(self->pyramid, self->level, trn_mosaic_cells(&self->mosaic, missing), &self->parent));
    return trn_pyramid_run(self->pyramid, self->blocks.count, solve_block, self);
}

trn_status trn_pyramid_parent(trn_pyramid *pyramid, int level, trn_region region, trn_land *parent) {
    *parent = (trn_land){0};
    if (level >= pyramid->world.root)
        return TRN_OK;
    fetch self = {pyramid, level + 1, parent,
                  .mosaic = trn_mosaic_over(trn_parent_region(&pyramid->world, level, region), TILE)};
    self.mosaic.missing = malloc((size_t)trn_cell_count(self.mosaic.all));
    const bool held =
        self.mosaic.missing && trn_land_new(parent, trn_mosaic_cells(&self.mosaic, self.mosaic.all), false);
    const trn_status status = held ? complete(&self) : trn_out_of_memory(pyramid->context);
    trn_land_free(&self.parent);
    free(self.mosaic.missing);
    return status;
}

void trn_pyramid_close(trn_pyramid *pyramid) {
    for (int i = 0; i < TRN_MAX_THREADS; i++)
        free(pyramid->shops[i]);
}
