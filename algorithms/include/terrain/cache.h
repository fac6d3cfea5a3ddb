/* Costly generators keep the tiles that they make in one cache for the whole process.
 * Results never depend on it. */
#ifndef TERRAIN_CACHE_H
#define TERRAIN_CACHE_H

#include "terrain/context.h"

typedef struct {
    size_t limit, bytes;
    int64_t tiles;      /* held now */
    int64_t tiles_made; /* since the process began; a tile that is made again counts again */
} trn_cache_state;

/* The limit starts at 512 MiB. Lowering it frees tiles at once. */
TRN_API void trn_cache_set_limit(size_t bytes);

TRN_API trn_cache_state trn_cache_inspect(void);

#endif
