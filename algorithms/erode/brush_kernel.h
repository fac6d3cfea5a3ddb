/* The brush: spreads a plane of changes over the bed, moving whole quanta between neighbours so that
 * their sum stays exactly the same. Nothing moves into or out of a flagged cell. */
#ifndef TRN_BRUSH_KERNEL_H
#define TRN_BRUSH_KERNEL_H

#include "cpu.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TRN_BRUSH_COLUMNS = 512 };

typedef enum {
    TRN_BRUSH_SPREAD, /* evens out every change */
    TRN_BRUSH_FAN,    /* evens out deposits alone */
    TRN_BRUSH_SETTLE  /* as FAN, and lets the banks slide where the ground was worked, so that no fin is left */
} trn_brush_pass;

/* For the neighbours along one axis. */
typedef struct {
    float share; /* of the difference between their changes that moves; at most a quarter */
    float slide; /* what slides, for each quantum of change and each quantum of difference in height */
} trn_brush_rates;

/* `width` is a multiple of TRN_MAX_LANES, and the row can be read one cell past it. */
TRN_DECLARE_KERNEL(void, trn_brush_row, uint32_t *changes, const uint32_t *bed, int width, trn_brush_rates rates,
                   trn_brush_pass pass);

/* The same down at most TRN_BRUSH_COLUMNS columns, with rates for each row and the one below it.
 * After SETTLE the changes are added to the bed and cleared. */
TRN_DECLARE_KERNEL(void, trn_brush_columns, uint32_t *changes, uint32_t *bed, ptrdiff_t stride, int width, int height,
                   const trn_brush_rates *rates, trn_brush_pass pass);

#endif
