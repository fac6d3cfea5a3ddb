/* A set of cells as spans of rows, whose size follows its outline and not its area. */
#ifndef TRN_SPANS_H
#define TRN_SPANS_H

#include "terrain/context.h"

typedef struct {
    int x, end, y;
    uint32_t part;
} trn_span;

/* A zeroed list is empty. Free `items`. */
typedef struct {
    trn_span *items;
    size_t count, capacity;
} trn_spans;

trn_status trn_add_span(trn_spans *spans, int x, int end, int y, trn_context *context);

/* Sets each `part` to the index of the first span of its connected part. The spans are in raster order.
 * Cells up to `reach` apart along both axes are connected; at 0, those that share a side. */
void trn_label_spans(const trn_spans *spans, int reach);

#endif
