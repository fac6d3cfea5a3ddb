/* What every layer above uses: error propagation, progress, and small arithmetic. */
#ifndef TRN_SUPPORT_H
#define TRN_SUPPORT_H

#include "terrain/context.h"

#define TRN_TRY(call)                        \
    do {                                     \
        const trn_status trn_tried = (call); \
        if (trn_tried != TRN_OK)             \
            return trn_tried;                \
    } while (0)

#define TRN_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define TRN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TRN_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TRN_CLAMP(value, low, high) TRN_MIN(TRN_MAX(value, low), high)

static inline int64_t trn_divide_up(int64_t count, int64_t size) {
    return (count + size - 1) / size;
}

static inline int64_t trn_divide_down(int64_t value, int64_t size) {
    return value / size - (value % size < 0);
}

static inline trn_status trn_out_of_memory(trn_context *context) {
    trn_fail(context, TRN_NO_MEMORY, "out of memory");
    return TRN_NO_MEMORY;
}

/* Tells the caller how far the run is, and fails if they cancel it. */
trn_status trn_progress(trn_context *context, double done);

size_t trn_memory_budget(const trn_context *context);

/* Fails with the memory that a run needs, and what it has. */
trn_status trn_refuse_budget(double needed_bytes, trn_context *context);

#endif
