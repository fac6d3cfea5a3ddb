#include "tile_cache.h"

#include "hash.h"
#include "parallel.h"
#include "terrain/cache.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1 << 14 };

typedef struct {
    struct entry *newest, *oldest;
    size_t bytes;
} queue;

typedef struct entry {
    trn_tile_key key;
    struct entry *in_bucket, *newer, *older;
    queue *queue;
    int width, height;
    size_t bytes;
    float cells[];
} entry;

/* All under the process lock. */
static entry *buckets[BUCKETS];
static queue passing_tiles, lasting_tiles;
static trn_cache_state state = {.limit = (size_t)512 << 20};

/* The link that points to the key's entry, or the empty one where it would go. */
static entry **link_to(const trn_tile_key *key) {
    entry **link = &buckets[trn_hash(trn_hash(trn_hash(key->source[0], key->layer), key->column), key->row) % BUCKETS];
    while (*link && memcmp(&(*link)->key, key, sizeof *key) != 0)
        link = &(*link)->in_bucket;
    return link;
}

static void unlist(const entry *tile) {
    *(tile->newer ? &tile->newer->older : &tile->queue->newest) = tile->older;
    *(tile->older ? &tile->older->newer : &tile->queue->oldest) = tile->newer;
    tile->queue->bytes -= tile->bytes;
}

static void list_as_newest(entry *tile) {
    queue *own = tile->queue;
    tile->newer = NULL;
    tile->older = own->newest;
    *(own->newest ? &own->newest->newer : &own->oldest) = tile;
    own->newest = tile;
    own->bytes += tile->bytes;
}

static void drop_oldest(const queue *from, size_t most_of_queue) {
    for (entry *tile = from->oldest, *next; tile && state.bytes > state.limit && from->bytes > most_of_queue;
         tile = next) {
        next = tile->newer;
        *link_to(&tile->key) = tile->in_bucket;
        unlist(tile);
        state.bytes -= tile->bytes;
        state.tiles--;
        free(tile);
    }
}

static void trim(void) {
    drop_oldest(&lasting_tiles, state.limit / 4);
    drop_oldest(&passing_tiles, 0);
}

bool trn_tile_read(const trn_tile_key *key, trn_window part, const trn_tile_view *view) {
    trn_lock_process();
    entry *tile = *link_to(key);
    if (tile) {
        unlist(tile);
        list_as_newest(tile);
        for (ptrdiff_t plane = 0; plane < view->count; plane++)
            for (ptrdiff_t y = 0; y < part.height; y++)
                memcpy(view->planes[plane] + y * view->stride,
                       tile->cells + (plane * tile->height + part.y + y) * tile->width + part.x,
                       (size_t)part.width * sizeof(float));
    }
    trn_unlock_process();
    return tile;
}

void trn_tile_keep(const trn_tile_key *key, int width, int height, const trn_tile_view *view, bool lasting) {
    const size_t bytes = sizeof(entry) + (size_t)view->count * (size_t)width * (size_t)height * sizeof(float);
    entry *tile = malloc(bytes);
    if (!tile)
        return;
    *tile = (entry){.key = *key,
                    .queue = lasting ? &lasting_tiles : &passing_tiles,
                    .width = width,
                    .height = height,
                    .bytes = bytes};
    for (ptrdiff_t plane = 0; plane < view->count; plane++)
        for (ptrdiff_t y = 0; y < height; y++)
            memcpy(tile->cells + (plane * height + y) * width, view->planes[plane] + y * view->stride,
                   (size_t)width * sizeof(float));
    trn_lock_process();
    entry **link = link_to(key);
    state.tiles_made++;
    if (*link) {
        free(tile);
    } else {
        *link = tile;
        list_as_newest(tile);
        state.bytes += bytes;
        state.tiles++;
        trim();
    }
    trn_unlock_process();
}

void trn_cache_set_limit(size_t bytes) {
    trn_lock_process();
    state.limit = bytes;
    trim();
    trn_unlock_process();
}

trn_cache_state trn_cache_inspect(void) {
    trn_lock_process();
    const trn_cache_state copy = state;
    trn_unlock_process();
    return copy;
}
