#include "spans.h"

#include "support.h"

#include <stdlib.h>

trn_status trn_add_span(trn_spans *spans, int x, int end, int y, trn_context *context) {
    if (spans->count == spans->capacity) {
        const size_t capacity = spans->capacity + spans->capacity / 2 + 256;
        trn_span *grown = capacity <= UINT32_MAX ? realloc(spans->items, capacity * sizeof *grown) : NULL;
        if (!grown)
            return trn_out_of_memory(context);
        spans->items = grown;
        spans->capacity = capacity;
    }
    spans->items[spans->count++] = (trn_span){x, end, y};
    return TRN_OK;
}

static uint32_t root_of(trn_span *spans, uint32_t i) {
    while (spans[i].part != i)
        i = spans[i].part = spans[spans[i].part].part;
    return i;
}

/* Joins each span to the earlier ones that are `rise` rows above it. */
static void join_rows(const trn_spans *list, int rise, int reach) {
    trn_span *spans = list->items;
    for (uint32_t i = 0, first = 0; i < list->count; i++) {
        const int y = spans[i].y - rise;
        while (first < i && (spans[first].y < y || (spans[first].y == y && spans[first].end <= spans[i].x - reach)))
            first++;
        for (uint32_t j = first; j < i && spans[j].y == y && spans[j].x - reach < spans[i].end; j++) {
            const uint32_t a = root_of(spans, i), b = root_of(spans, j);
            spans[TRN_MAX(a, b)].part = TRN_MIN(a, b);
        }
    }
}

void trn_label_spans(const trn_spans *spans, int reach) {
    for (uint32_t i = 0; i < spans->count; i++)
        spans->items[i].part = i;
    join_rows(spans, 0, TRN_MAX(reach, 1));
    for (int rise = 1; rise <= TRN_MAX(reach, 1); rise++)
        join_rows(spans, rise, reach);
    for (uint32_t i = 0; i < spans->count; i++)
        spans->items[i].part = spans->items[spans->items[i].part].part;
}
