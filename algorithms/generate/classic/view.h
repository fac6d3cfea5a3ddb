/* A piece of a grid as the classic generators see it: points in metres of ground, on a plane. */
#ifndef TRN_VIEW_H
#define TRN_VIEW_H

#include "algorithm.h"
#include "lattice.h"

#include <math.h>

enum { TRN_VIEW_WIDTH = 512, TRN_VIEW_HEIGHT = 128 };

/* Where the plane's origin is: the map's, or the raster's north-west corner. */
typedef enum { TRN_ANCHOR_MAP, TRN_ANCHOR_RASTER } trn_anchoring;

typedef struct {
    float *cells;
    ptrdiff_t stride;
    int width, height;
    double first_column;    /* cell (x, y) lies at (first_column + x) * across + rows[y] */
    trn_point across, down; /* `down` is nominal where rows are unevenly spaced */
    const trn_point *rows;
    trn_point full_across, full_down; /* the same steps at full resolution */
    bool rotated, averaged;
} trn_view;

typedef struct {
    _Alignas(64) float fading[TRN_VIEW_HEIGHT * TRN_VIEW_WIDTH];
    trn_point rows[TRN_VIEW_HEIGHT];
} trn_view_work;

typedef struct {
    void (*draw)(const trn_view *view, const void *subject, void *work);
    const void *subject;
    void *work;
    double mean; /* of what it draws; NaN if that is not random, and so cannot be faded */
    trn_anchoring anchoring;
} trn_painter;

/* Has the painter draw a piece of at most the view's size. */
void trn_paint(const trn_job *job, const trn_painter *painter, trn_raster piece, trn_view_work *work);

/* The size of a cell of the job's full raster, as a painter anchored to that raster sees it. */
trn_spacing trn_raster_cell(const trn_job *job);

/* One size for a cell with these sides. Work on finer detail than this is bounded, however oblong the cell is. */
static inline double trn_cell_size(trn_point across, trn_point down) {
    const double a = sqrt(across.x * across.x + across.y * across.y), d = sqrt(down.x * down.x + down.y * down.y);
    return fmax(fmin(a, d), fmax(a, d) / 4);
}

/* Halves a view of more than one cell: by columns if `sideways`, unless it has only one. */
void trn_view_split(const trn_view *view, bool sideways, trn_view *halves);

#define TRN_ANCHOR_PARAMETER(settings, text)                                                                   \
    {                                                                                                          \
        .name = "anchor", TRN_VALUE(CHOICE, settings, anchor), .initial = "map", TRN_CHOICES("map", "raster"), \
        .group = "Landscape", .help = (text)                                                                   \
    }

#define TRN_RELIEF_PARAMETER(settings)                                                                             \
    {                                                                                                              \
        .name = "relief", TRN_VALUE(REAL, settings, relief), .initial = "1500", .min = 0, .max = 1e6, .unit = "m", \
        .group = "Landscape", .help = "Height range. Nearly all of the ground lies between 0 and this"             \
    }

/* The relief spans this many standard deviations. */
enum { TRN_DEVIATIONS_IN_RELIEF = 7 };

#endif
