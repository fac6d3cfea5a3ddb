/* The brush: spreads a plane of changes over the bed, moving whole quanta between neighbours so that
 * their sum stays exactly the same. Nothing moves into or out of a flagged cell. */
#ifndef TRN_BRUSH_KERNEL_H
#define TRN_BRUSH_KERNEL_H

#include "cpu.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TRN_BRUSH_COLUMNS = 512 };

/* `share` is how much of the difference between two neighbours moves, at most a quarter.
 * `width` is a multiple of TRN_MAX_LANES, and the row can be read one cell past it. */
TRN_DECLARE_KERNEL(void, trn_brush_row, uint32_t *changes, const uint32_t *bed, int width, float share);

/* The same down at most TRN_BRUSH_COLUMNS columns, with a share for each row and the one below it.
 * If `applying`, the changes are then added to the bed and cleared. */
TRN_DECLARE_KERNEL(void, trn_brush_columns, uint32_t *changes, uint32_t *bed, ptrdiff_t stride, int width, int height,
                   const float *shares, bool applying);

#endif
