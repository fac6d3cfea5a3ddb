/* One grid of the hierarchy. Only chunks at or beside an unknown are stored, in raster order, so the work follows
 * the region and not its bounding box. */
#ifndef TRN_MULTIGRID_LEVEL_H
#define TRN_MULTIGRID_LEVEL_H

#include "cpu.h"
#include "multigrid.h"
#include "support.h"

enum {
    TRN_STRIP = 512,  /* chunks to a task. Sums are made strip by strip, so threads cannot reorder them. */
    TRN_NO_CHUNK = 1, /* the chunks before the first hold zeros, and stand for all that are not stored */
    TRN_FIRST_CHUNK = 3,
    TRN_LEVEL_RIM = 4 /* rows and columns around the tables */
};

typedef struct {
    int32_t column, y;
    int32_t stencil; /* chunks with the same equations share one */
    uint8_t unknowns;
    bool uniform; /* every lane has the same equation */
} trn_chunk;

typedef struct trn_level {
    int width, height, columns, points;
    ptrdiff_t pitch;   /* of the two tables */
    uint8_t *unknowns; /* by place: a bit for each lane */
    int32_t *slots;    /* by place: the chunk's number */
    trn_chunk *chunks;
    int32_t end; /* of the chunks' numbers */
    int64_t unknown_count;
    int widest; /* the most unknowns in a row */
    /* For each stencil, a weight for each point, and then 1 over the sum of their sizes. */
    trn_lanes *stencils;
    trn_lanes *right_side, *solution, *spare;
    int threads;
    void *tables, *memory;

    /* Along a halved axis, cell X of the coarser level spreads to the four from 2 X - 2 with these weights. */
    struct trn_level *coarser;
    bool halves_x, halves_y;
    const double *spread;
} trn_level;

static inline ptrdiff_t trn_place(const trn_level *level, int column, int y) {
    return (y + TRN_LEVEL_RIM) * level->pitch + column + TRN_LEVEL_RIM;
}

static inline trn_lanes *trn_stencil(const trn_level *level, const trn_chunk *chunk) {
    return level->stencils + (ptrdiff_t)chunk->stencil * (level->points + 1);
}

static inline int64_t trn_strip_count(const trn_level *level) {
    return trn_divide_up(level->end - TRN_FIRST_CHUNK, TRN_STRIP);
}

static inline int32_t trn_strip_start(const trn_level *level, int64_t strip) {
    return (int32_t)TRN_MIN(TRN_FIRST_CHUNK + strip * TRN_STRIP, level->end);
}

#define TRN_EACH_CHUNK(level, strip, i)                                                                           \
    for (int32_t(i) = trn_strip_start(level, strip), end = trn_strip_start(level, (strip) + 1); (i) < end; (i)++) \
        if ((level)->chunks[i].unknowns)

/* Each sets up a zeroed level, which is to be freed whatever they return. The finest level has `extra` more
 * vectors after `spare`, and the first guess's residual as its right side. */
trn_status trn_finest_level(trn_level *level, const trn_system *system, int extra, trn_context *context);
trn_status trn_coarser_level(trn_level *level, trn_level *finer, trn_context *context);
void trn_free_level(trn_level *level);

#endif
