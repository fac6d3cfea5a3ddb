#include "levels_kernel.h"

#include "simd.h"
#include "surface.h"

enum { STRIDE = TRN_PATCH_STRIDE, FIRST_CELL = TRN_PATCH_BASINS, OUTSIDE = 0 };

/* Of equal heights the earlier cell counts as lower, so links cannot form a loop. Returns the count of basins. */
static uint32_t link_inner_cells(trn_patch *patch) {
    static const int earlier[] = {-1, -STRIDE + 1, -STRIDE, -STRIDE - 1}, later[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};
    uint32_t *links = patch->links + FIRST_CELL, count = TRN_PATCH_DRAINS;
    for (int y = 1; y < patch->height - 1; y++)
        for (int x = 1; x < patch->width - 1; x += LANES) {
            const int at = y * STRIDE + x;
            const floats here = FLOATS_AT(patch->heights + at);
            floats lowest = here;
            ints step = {0};
            for (int i = 0; i < 4; i++) {
                const floats before = FLOATS_AT(patch->heights + at + earlier[i]);
                step = choose_ints(before <= lowest, earlier[i] - (ints){0}, step);
                lowest = minimum(before, lowest);
                const floats after = FLOATS_AT(patch->heights + at + later[i]);
                step = choose_ints(after < lowest, later[i] - (ints){0}, step);
                lowest = minimum(after, lowest);
            }
            const ints stays = lowest > -INFINITY;
            INTS_AT(links + at) = stays & (lane_index() + (FIRST_CELL + at) + step);
            for (unsigned pits = lane_bits(stays & (step == 0) & (lane_index() < patch->width - 1 - x)); pits;
                 pits &= pits - 1)
                links[at + __builtin_ctz(pits)] = count++;
        }
    return count;
}

/* Links run along the frame alone, so the two patches that share a side find the same drains on it. */
static void link_side(trn_patch *patch, int side, int start, int step, int length) {
    const bool has_corners = step == 1;
    for (int i = !has_corners; i < length - !has_corners; i++) {
        const int at = start + i * step;
        const float *here = patch->heights + at;
        const bool corner = i == 0 || i == length - 1;
        patch->links[FIRST_CELL + at] = (uint32_t)(*here == -INFINITY                ? OUTSIDE
                                                   : !corner && here[-step] <= *here ? FIRST_CELL + at - step
                                                   : !corner && here[step] < *here   ? FIRST_CELL + at + step
                                                                                     : 1 + side * TRN_PATCH_SIDE + i);
    }
}

INLINE bool is_linked_to_basins(const uint32_t *links, int count) {
    ints open = {0};
    for (int x = 0; x < count; x += LANES)
        open |= (INTS_AT(links + x) >= FIRST_CELL) & (lane_index() < count - x);
    return !any(open);
}

/* Pointer jumping in place. A sweep down the rows finishes every path that runs up them, and the other way round. */
static void follow_links(trn_patch *patch) {
    uint32_t *links = patch->links;
    bool finished[TRN_PATCH_SIDE] = {0};
    for (int sweep = 0, width = patch->width, left = patch->height; left > 0; sweep++)
        for (int i = 0; i < patch->height; i++) {
            const int y = sweep % 2 ? patch->height - 1 - i : i;
            uint32_t *row = links + FIRST_CELL + y * STRIDE;
            if (finished[y])
                continue;
            for (int x = sweep % 2 ? width - 1 : 0, step = sweep % 2 ? -1 : 1; x >= 0 && x < width; x += step)
                row[x] = links[links[row[x]]];
            finished[y] = is_linked_to_basins(row, width);
            left -= finished[y];
        }
}

uint32_t TRN_KERNEL(trn_label_basins)(trn_patch *patch, const float *corner, ptrdiff_t stride) {
    const int width = patch->width, height = patch->height;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x += LANES)
            FLOATS_AT(patch->heights + y * STRIDE + x) = maximum(FLOATS_AT(corner + y * stride + x), splat(-INFINITY));
    const uint32_t count = link_inner_cells(patch);
    link_side(patch, 0, 0, 1, width);
    link_side(patch, 1, (height - 1) * STRIDE, 1, width);
    link_side(patch, 2, 0, STRIDE, height);
    link_side(patch, 3, width - 1, STRIDE, height);
    for (uint32_t basin = 0; basin < count; basin++)
        patch->links[basin] = basin;
    follow_links(patch);
    return count;
}

typedef struct {
    ints a, b;
    floats height;
} crossings;

INLINE crossings crossings_at(const trn_patch *patch, int at, int step) {
    const uint32_t *links = patch->links + FIRST_CELL + at;
    return (crossings){INTS_AT(links), INTS_AT(links + step),
                       maximum(FLOATS_AT(patch->heights + at), FLOATS_AT(patch->heights + at + step))};
}

INLINE ints same_basins(crossings one, crossings other) {
    return (one.a == other.a) & (one.b == other.b);
}

/* A crossing is not needed if one beside it joins the same basins lower down. */
INLINE ints is_needed(const trn_patch *patch, crossings here, int at, int step, int aside, ints has_before,
                      ints has_after) {
    const crossings before = crossings_at(patch, at >= aside ? at - aside : at, step);
    const crossings after = crossings_at(patch, at + aside, step);
    return (here.a != here.b) & ~(has_before & same_basins(here, before) & (before.height <= here.height)) &
           ~(has_after & same_basins(here, after) & (after.height < here.height));
}

/* The crossings of one row, a list for each member, which vectors can append to. */
typedef struct {
    int32_t a[4 * STRIDE], b[4 * STRIDE], height[4 * STRIDE];
    int count;
} row_list;

INLINE void append(row_list *list, crossings found, ints wanted) {
    INTS_AT(list->a + list->count) = compressed(found.a, wanted);
    INTS_AT(list->b + list->count) = compressed(found.b, wanted);
    INTS_AT(list->height + list->count) = compressed((ints)found.height, wanted);
    list->count += __builtin_popcount(lane_bits(wanted));
}

size_t TRN_KERNEL(trn_list_saddles)(trn_patch *patch) {
    const int width = patch->width, height = patch->height;
    size_t count = 0;
    row_list list;
    for (int y = 0; y < height; y++) {
        const ints has_above = (ints){0} - (y > 0), has_below = (ints){0} - (y < height - 1);
        list.count = 0;
        for (int x = 0; x < width; x += LANES) {
            const int at = y * STRIDE + x;
            const ints inside = lane_index() < width - x, has_right = lane_index() < width - 1 - x;
            const crossings east = crossings_at(patch, at, 1), south = crossings_at(patch, at, STRIDE);
            append(&list, east, has_right & is_needed(patch, east, at, 1, STRIDE, has_above, has_below));
            const ints has_left = (lane_index() > -x) & ((ints){0} - (at > 0));
            append(&list, south, inside & has_below & is_needed(patch, south, at, STRIDE, 1, has_left, has_right));
            /* A diagonal matters only where both cells beside it are higher than both of its own. */
            const crossings falling = crossings_at(patch, at, STRIDE + 1),
                            rising = crossings_at(patch, at + 1, STRIDE - 1);
            const ints falls =
                falling.height < minimum(FLOATS_AT(patch->heights + at + 1), FLOATS_AT(patch->heights + at + STRIDE));
            const ints rises =
                rising.height < minimum(FLOATS_AT(patch->heights + at), FLOATS_AT(patch->heights + at + STRIDE + 1));
            const crossings diagonal = {choose_ints(falls, falling.a, rising.a),
                                        choose_ints(falls, falling.b, rising.b),
                                        choose(falls, falling.height, rising.height)};
            append(&list, diagonal, has_right & has_below & (falls | rises) & (diagonal.a != diagonal.b));
        }
        for (int i = 0; i < list.count; i++, count++) {
            patch->saddles[count] = (trn_saddle){(uint32_t)list.a[i], (uint32_t)list.b[i]};
            memcpy(&patch->saddles[count].height, &list.height[i], sizeof(float));
        }
    }
    return count;
}
