/* The process-wide cache of computed tiles. It drops the least recently used to stay within its limit, and
 * is safe across threads and fork. Tiles are copied in and out, so none is ever in use when it is dropped. */
#ifndef TRN_TILE_CACHE_H
#define TRN_TILE_CACHE_H

#include "terrain/grid.h"

typedef struct {
    uint64_t source[2]; /* a hash of everything else that decides the tile's cells */
    int64_t layer, column, row;
} trn_tile_key;

enum { TRN_MAX_TILE_PLANES = 4 };

/* Planes of floats in the caller's memory, each at the first cell to be copied. */
typedef struct {
    float *planes[TRN_MAX_TILE_PLANES];
    int count;
    ptrdiff_t stride;
} trn_tile_view;

/* Copies `part` of a tile, counted from its corner, into `view`. Returns false if it is not held. */
bool trn_tile_read(const trn_tile_key *key, trn_window part, const trn_tile_view *view);

/* Keeps a copy of a tile, if memory allows. Lasting tiles are those that are wanted seldom but again and again;
 * others do not push them out while they fill under a quarter of the cache. */
void trn_tile_keep(const trn_tile_key *key, int width, int height, const trn_tile_view *view, bool lasting);

#endif
