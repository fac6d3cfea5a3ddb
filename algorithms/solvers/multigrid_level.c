#include "multigrid_level.h"

#include "huge_pages.h"
#include "multigrid_kernel.h"
#include "parallel.h"

#include <stdlib.h>
#include <string.h>

static trn_status open_tables(trn_level *self, trn_context *context) {
    self->columns = (int)trn_divide_up(self->width, TRN_CHUNK);
    self->pitch = self->columns + 2 * TRN_LEVEL_RIM;
    const int64_t places = self->pitch * ((int64_t)self->height + 2 * TRN_LEVEL_RIM);
    self->tables = places < INT32_MAX ? calloc((size_t)places, sizeof *self->slots + 1) : NULL;
    if (!self->tables)
        return trn_out_of_memory(context);
    self->slots = self->tables;
    self->unknowns = (uint8_t *)(self->slots + places);
    for (int64_t i = 0; i < places; i++)
        self->slots[i] = TRN_NO_CHUNK;
    return TRN_OK;
}

/* A stencil reads a row through the chunk in its own column, so that chunk must exist if an unknown is near it. */
static void number_chunks(trn_level *self) {
    const unsigned first_lanes = self->points == TRN_WIDE_BOX ? 0x03 : 0x01;
    const unsigned last_lanes = self->points == TRN_WIDE_BOX ? 0xC0 : 0x80;
    self->end = TRN_FIRST_CHUNK;
    for (int y = 0; y < self->height; y++) {
        const uint8_t *row = self->unknowns + trn_place(self, 0, y);
        int count = 0;
        for (int column = 0; column < self->columns; column++)
            if (row[column] || row[column - 1] & last_lanes || row[column + 1] & first_lanes) {
                self->slots[trn_place(self, column, y)] = self->end++;
                count += __builtin_popcount(row[column]);
            }
        self->unknown_count += count;
        self->widest = TRN_MAX(self->widest, count);
    }
}

static trn_status open_chunks(trn_level *self, int vectors, trn_context *context) {
    number_chunks(self);
    const size_t length = (size_t)self->end + 1, lanes = length * (size_t)(vectors + self->points + 1);
    const size_t bytes = (lanes + length * sizeof(trn_chunk) / sizeof(trn_lanes) + 1) * sizeof(trn_lanes);
    self->memory = aligned_alloc(sizeof(trn_lanes), bytes);
    if (!self->memory)
        return trn_out_of_memory(context);
    trn_ask_for_huge_pages(self->memory, bytes);
    self->right_side = self->memory;
    self->solution = self->right_side + length;
    self->spare = self->solution + length;
    self->stencils = self->right_side + (size_t)vectors * length;
    self->chunks = (trn_chunk *)(self->right_side + lanes);
    memset(self->right_side, 0, (size_t)vectors * length * sizeof(trn_lanes));
    memset(self->chunks, 0, TRN_FIRST_CHUNK * sizeof(trn_chunk));
    memset(self->stencils, 0, (size_t)(self->points + 1) * sizeof(trn_lanes));
    for (int y = 0; y < self->height; y++)
        for (int column = 0; column < self->columns; column++) {
            const ptrdiff_t place = trn_place(self, column, y);
            if (self->slots[place] != TRN_NO_CHUNK)
                self->chunks[self->slots[place]] = (trn_chunk){column, y, .unknowns = self->unknowns[place]};
        }
    self->threads = trn_threads_for(context, 2.0 * self->points * self->end);
    return TRN_OK;
}

static uint8_t free_lanes(const uint8_t *roles, int count) {
    uint64_t bytes = 0;
    if (count >= TRN_CHUNK)
        for (int lane = 0; lane < TRN_CHUNK; lane++)
            bytes |= (uint64_t)roles[lane] << 8 * lane;
    else
        for (int lane = 0; lane < count; lane++)
            bytes |= (uint64_t)roles[lane] << 8 * lane;
    /* The product gathers one bit of each byte in the top byte. */
    return (uint8_t)((bytes / TRN_CELL_FREE & 0x0101010101010101U) * 0x0102040810204080U >> 56);
}

trn_status trn_finest_level(trn_level *level, const trn_system *system, int extra, trn_context *context) {
    *level = (trn_level){system->width, system->height, .points = system->points};
    TRN_TRY(open_tables(level, context));
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x += TRN_CHUNK)
            level->unknowns[trn_place(level, x / TRN_CHUNK, y)] =
                free_lanes(system->roles + (ptrdiff_t)y * level->width + x, level->width - x);
    TRN_TRY(open_chunks(level, 3 + extra, context));
    trn_sweep sweep = {level, .system = system};
    trn_parallel_for(level->threads, trn_strip_count(level), TRN_DISPATCH(trn_assemble), &sweep);
    return TRN_OK;
}

/* A coarse cell is unknown if it spreads to any unknown. Borders are then represented whatever their shape, at the
 * price of some coarse cells that repeat others, which the direct solver drops. */
static uint8_t coarse_unknowns(const trn_level *finer, int column, int y) {
    const int taps = finer->spread[3] != 0 ? 4 : 3, top = finer->halves_y ? 2 * y - 2 : y;
    uint32_t near = 0, reached = 0;
    for (int row = top; row < top + (finer->halves_y ? taps : 1); row++) {
        const uint8_t *at = finer->unknowns + trn_place(finer, finer->halves_x ? 2 * column : column, row);
        near |= finer->halves_x ? (uint32_t)(at[-1] | at[0] << 8 | at[1] << 16) >> 6 : at[0];
    }
    if (!finer->halves_x || !near)
        return (uint8_t)near;
    for (int lane = 0; lane < TRN_CHUNK; lane++)
        reached |= (uint32_t)((near >> 2 * lane & ((1U << taps) - 1)) != 0) << lane;
    return (uint8_t)reached;
}

trn_status trn_coarser_level(trn_level *level, trn_level *finer, trn_context *context) {
    *level = (trn_level){finer->halves_x ? (finer->width + 3) / 2 : finer->width,
                         finer->halves_y ? (finer->height + 3) / 2 : finer->height,
                         .points = TRN_MAX(finer->points, TRN_BOX)};
    finer->coarser = level;
    TRN_TRY(open_tables(level, context));
    for (int y = 0; y < level->height; y++)
        for (int column = 0; column < level->columns; column++)
            level->unknowns[trn_place(level, column, y)] = coarse_unknowns(finer, column, y);
    TRN_TRY(open_chunks(level, 3, context));
    trn_sweep sweep = {finer};
    trn_parallel_for(finer->threads, trn_strip_count(level), TRN_DISPATCH(trn_coarsen), &sweep);
    return TRN_OK;
}

void trn_free_level(trn_level *level) {
    free(level->tables);
    free(level->memory);
}
