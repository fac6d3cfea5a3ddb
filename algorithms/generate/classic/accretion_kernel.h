/* Adds trees of round objects to a view. */
#ifndef TRN_ACCRETION_KERNEL_H
#define TRN_ACCRETION_KERNEL_H

#include "cpu.h"
#include "view.h"

typedef enum { TRN_CONE, TRN_HEMISPHERE, TRN_BELL } trn_primitive;

/* A bell is exp(-TRN_BELL_DECAY * (distance / radius)^2), lowered to meet the plain at three standard deviations. */
#define TRN_BELL_DECAY 4.5
#define TRN_BELL_RIM 0.011108996538242306

typedef struct {
    uint64_t key;
    trn_point centre;
    double radius, height;
} trn_object;

enum { TRN_CANVAS_STRIDE = TRN_VIEW_WIDTH + TRN_MAX_LANES, TRN_DEEPEST_TREE = 16 };

/* A view turned so that its rows run along x, with x and y both rising. */
typedef struct {
    _Alignas(64) float cells[TRN_VIEW_HEIGHT * TRN_CANVAS_STRIDE];
    double columns[TRN_CANVAS_STRIDE];                     /* x, but for the row's shift */
    double rows[TRN_VIEW_HEIGHT], shifts[TRN_VIEW_HEIGHT]; /* y, and what the row adds to x */
    int width, height;
    bool sheared; /* some shift is not 0 */
    double per_column, per_row;
    trn_point x_axis, y_axis; /* on the plane */
    trn_point low, high;      /* of the cells' centres */
} trn_canvas;

typedef struct {
    trn_primitive primitive;
    int fewest_children, most_children;
    double shrink;
    int generations;      /* of descendants that are drawn */
    double wider, higher; /* factors on the last of them, for the volume of those that are not */
} trn_lineage;

TRN_DECLARE_KERNEL(void, trn_add_tree, trn_canvas *canvas, const trn_lineage *lineage, trn_object root);

#endif
