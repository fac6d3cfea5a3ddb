/* Least-cost breaching that may only cut the fill. Pits in the measured ground beside it count too, since that is
 * where a river ends when a fill dams it. */
#include "fill_voids_patch.h"
#include "heap.h"

#include <stdlib.h>

enum { NEAR = 4 }; /* cells from the fill to a measured pit that it may have made */

typedef struct {
    const trn_void_patch *patch;
    int width, height;
    float toll; /* for each step, so that the shorter of two level ways wins */
    trn_heap pits, frontier;
    uint32_t *searched; /* by which pit each cell was last reached, plus 1 */
    uint8_t *ways;      /* the point of the box by which it was */
} digger;

static bool on_margin(const digger *self, int cell) {
    const int x = cell % self->width, y = cell / self->width;
    return x == 0 || y == 0 || x == self->width - 1 || y == self->height - 1;
}

static int step_of(const digger *self, int point) {
    return trn_point_y[point] * self->width + trn_point_x[point];
}

/* Water leaves for nodata too. */
static inline bool is_pit(const float *cell, int width) {
    int higher = 0;
    for (int k = 1; k < TRN_BOX; k++)
        higher += cell[trn_point_y[k] * width + trn_point_x[k]] >= *cell;
    return higher == TRN_BOX - 1;
}

static bool near_fill(const digger *self, int x, int y) {
    const trn_window near = trn_around((trn_window){x, y, 1, 1}, NEAR, (trn_window){0, 0, self->width, self->height});
    for (int row = near.y; row < near.y + near.height; row++)
        if (memchr(self->patch->roles + row * self->width + near.x, TRN_CELL_FREE, (size_t)near.width))
            return true;
    return false;
}

static void list_pits(digger *self, uint8_t *restrict flags) {
    const int width = self->width;
    for (int y = 1; y + 1 < self->height; y++) {
        const float *row = self->patch->heights + y * width;
        for (int x = 1; x < width - 1; x++)
            flags[x] = is_pit(row + x, width);
        for (int x = 1; x < width - 1; x++)
            if (flags[x] && near_fill(self, x, y))
                trn_heap_push(&self->pits, row[x], (uint32_t)(y * width + x));
    }
}

/* Returns the cell that the pit can drain to, or the pit. A step costs the same from every side, so the first way to
 * reach a cell is its cheapest. */
static int search(digger *self, int pit) {
    const float *heights = self->patch->heights, floor = heights[pit];
    const uint8_t *roles = self->patch->roles;
    self->frontier.count = 0;
    self->searched[pit] = (uint32_t)pit + 1;
    trn_heap_push(&self->frontier, 0, (uint32_t)pit);
    while (self->frontier.count) {
        const uint64_t entry = trn_heap_pop(&self->frontier);
        const int cell = (int)(uint32_t)entry;
        if (heights[cell] < floor || (heights[cell] == floor && (on_margin(self, cell) || roles[cell] < roles[pit])))
            return cell;
        for (int k = 1; k < TRN_BOX && !on_margin(self, cell); k++) {
            const int next = cell + step_of(self, k);
            const float rise = TRN_MAX(heights[next] - floor, 0);
            const bool measured = roles[next] == TRN_CELL_FIXED;
            if (self->searched[next] == (uint32_t)pit + 1 || roles[next] == TRN_CELL_ABSENT ||
                (measured && rise > 0 && roles[pit] == TRN_CELL_FREE))
                continue;
            self->searched[next] = (uint32_t)pit + 1;
            self->ways[next] = (uint8_t)k;
            const float cost = (measured ? 2 * rise : rise) + self->toll;
            trn_heap_push(&self->frontier, trn_entry_key(entry) + cost, (uint32_t)next);
        }
    }
    return pit;
}

/* The bed falls evenly to `end`, from the pit or from the highest measured cell in the way. */
static void cut(const digger *self, int pit, int end) {
    float *heights = self->patch->heights, top = heights[pit];
    int length = 0;
    for (int cell = end; cell != pit; cell -= step_of(self, self->ways[cell]), length++)
        if (self->patch->roles[cell] == TRN_CELL_FIXED)
            top = TRN_MAX(top, heights[cell]);
    for (int cell = end, i = 0; cell != pit; cell -= step_of(self, self->ways[cell]), i++) {
        const float bed = heights[end] + (top - heights[end]) * (float)i / (float)length;
        if (self->patch->roles[cell] != TRN_CELL_FREE || heights[cell] <= bed)
            continue;
        heights[cell] = bed;
        /* A diagonal of single cells would be a saw, so the lower cell beside each step is cut too. */
        const int way = self->ways[cell], across = cell - trn_point_x[way],
                  down = cell - trn_point_y[way] * self->width;
        const int beside = heights[across] < heights[down] ? across : down;
        if (way >= TRN_CROSS && self->patch->roles[beside] == TRN_CELL_FREE)
            heights[beside] = TRN_MIN(heights[beside], bed + (top - heights[end]) / (float)(2 * length));
    }
}

/* The lowest pit goes first, so any lower cell that a later one finds has been drained. */
trn_status trn_cut_channels(const trn_void_patch *patch, double relief, trn_context *context) {
    const size_t cells = (size_t)trn_cell_count(patch->window);
    uint64_t *entries = malloc(cells * (2 * sizeof(uint64_t) + sizeof(uint32_t) + 1));
    if (!entries)
        return trn_out_of_memory(context);
    digger self = {patch,
                   patch->window.width,
                   patch->window.height,
                   (float)(1e-4 * relief),
                   {entries},
                   {entries + cells},
                   (uint32_t *)(entries + 2 * cells)};
    self.ways = (uint8_t *)(self.searched + cells);
    memset(self.searched, 0, cells * sizeof *self.searched);
    list_pits(&self, self.ways);
    while (self.pits.count) {
        const int pit = (int)(uint32_t)trn_heap_pop(&self.pits);
        const uint32_t earlier = self.searched[pit];
        const bool same_flat = earlier && patch->heights[earlier - 1] == patch->heights[pit] &&
                               patch->heights[pit - step_of(&self, self.ways[pit])] == patch->heights[pit];
        if (!same_flat && is_pit(patch->heights + pit, self.width))
            cut(&self, pit, search(&self, pit));
    }
    free(entries);
    return TRN_OK;
}
