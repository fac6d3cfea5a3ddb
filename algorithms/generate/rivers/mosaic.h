/* Working out which tiles of a request are missing, and solving those in blocks. */
#ifndef TRN_MOSAIC_H
#define TRN_MOSAIC_H

#include "window.h"
#include "world.h"

/* The square tiles that cover a region. Windows of a mosaic are counted in tiles from its corner. */
typedef struct {
    int side;
    int64_t left, top;
    trn_window all;
    bool *missing; /* for each tile, row by row */
} trn_mosaic;

static inline trn_mosaic trn_mosaic_over(trn_region region, int side) {
    const int64_t left = trn_divide_down(region.x, side), top = trn_divide_down(region.y, side);
    return (trn_mosaic){side,
                        left,
                        top,
                        {0, 0, (int)trn_divide_up(region.x + region.width - left * side, side),
                         (int)trn_divide_up(region.y + region.height - top * side, side)}};
}

static inline trn_region trn_mosaic_cells(const trn_mosaic *mosaic, trn_window tiles) {
    const int side = mosaic->side;
    return (trn_region){(mosaic->left + tiles.x) * side, (mosaic->top + tiles.y) * side, tiles.width * side,
                        tiles.height * side};
}

#define TRN_EACH_TILE(tiles, column, row)                                   \
    for (int(row) = (tiles).y; (row) < (tiles).y + (tiles).height; (row)++) \
        for (int(column) = (tiles).x; (column) < (tiles).x + (tiles).width; (column)++)

/* The smallest window that holds every missing tile of `tiles`; all zero if there is none. */
static inline trn_window trn_mosaic_missing(const trn_mosaic *mosaic, trn_window tiles) {
    int left = INT32_MAX, top = INT32_MAX, right = -1, bottom = -1;
    TRN_EACH_TILE(tiles, x, y) {
        if (mosaic->missing[y * mosaic->all.width + x]) {
            left = TRN_MIN(left, x), right = TRN_MAX(right, x);
            top = TRN_MIN(top, y), bottom = y;
        }
    }
    return right < 0 ? (trn_window){0} : (trn_window){left, top, right - left + 1, bottom - top + 1};
}

/* Cuts a window into the fewest blocks of at most `most` a side, all about the same size. */
static inline trn_tiling trn_cut_evenly(trn_window window, int most) {
    return trn_cut(window, (int)trn_divide_up(window.width, trn_divide_up(window.width, most)),
                   (int)trn_divide_up(window.height, trn_divide_up(window.height, most)));
}

#endif
