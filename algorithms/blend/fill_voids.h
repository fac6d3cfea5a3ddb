/* What the parts of fill-voids share. */
#ifndef TRN_FILL_VOIDS_H
#define TRN_FILL_VOIDS_H

#include "fill_voids_patch.h"
#include "port.h"
#include "spans.h"

enum { TRN_VOIDS_DEM, TRN_VOIDS_REFERENCE, TRN_VOIDS_MASK };

/* Voids as chains of spans, so that memory follows them and not the raster. A span's `part` is the next span of its
 * void in raster order, or 0 after the last. A zeroed list is empty. */
typedef struct {
    trn_spans spans;
    uint32_t *firsts; /* the first span of each void */
    size_t count;
    size_t *offsets;  /* of each span in `heights`, and then of the end */
    float *heights;   /* NaN until filled */
    bool *referenced; /* for each height, whether it follows the reference */
    size_t bytes;
} trn_voids;

#define TRN_EACH_SPAN(voids, first, span)                                 \
    for (const trn_span *(span) = (voids)->spans.items + (first); (span); \
         (span) = (span)->part ? (voids)->spans.items + (span)->part : NULL)

static inline trn_window trn_span_within(const trn_span *span, trn_window window) {
    return trn_overlap((trn_window){span->x, span->y, span->end - span->x, 1}, window);
}

static inline float *trn_span_heights(const trn_voids *voids, const trn_span *span) {
    return voids->heights + voids->offsets[span - voids->spans.items];
}

/* Lists the voids that the settings ask to fill, and reports the rest. Spans are in raster order. */
trn_status trn_find_voids(const trn_job *job, const trn_fill_settings *settings, trn_voids *voids, trn_report *report,
                          trn_context *context);

/* Chains spans that trn_label_spans has labelled, and makes room for their heights. */
trn_status trn_chain_voids(const trn_job *job, trn_voids *voids, trn_context *context);

void trn_free_voids(trn_voids *voids);

/* Refuses, naming the memory needed, unless `bytes` fit beside the job's streams. Gives what is left. */
trn_status trn_fit_voids(const trn_job *job, double bytes, double *left, trn_context *context);

typedef struct {
    uint32_t first;
    trn_window box;
    double cells, spans;
    double radius; /* in cells: a disc's own, and about half the width of a strip */
} trn_void;

trn_void trn_measure_void(const trn_voids *voids, size_t index);

typedef struct {
    const trn_job *job;
    const trn_fill_settings *settings;
    trn_voids *voids;
    double held;         /* bytes, beside those of `voids` */
    double done, weight; /* progress, and what each cell adds to it */
    trn_context *context;
} trn_filling;

trn_status trn_fill_voids(trn_filling *filling);

/* For a void too large to solve at once. */
trn_status trn_fill_in_tiles(trn_filling *filling, const trn_void *hole);

/* Reads the ground around a void. Its cells are free, unless they are filled already. */
trn_status trn_read_patch(const trn_filling *filling, const trn_void *hole, trn_window window, trn_void_patch *patch);

/* Copies the void's cells within `window` from the patch to the list. */
void trn_keep_patch(const trn_voids *voids, uint32_t first, trn_window window, const trn_void_patch *patch);

/* Fills holes punched in measured ground, and reports their error. */
trn_status trn_fill_test_holes(const trn_filling *real, double progress_to, trn_report *report);

#endif
