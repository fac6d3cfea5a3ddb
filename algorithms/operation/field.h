/* Inputs of type TRN_TYPE_FIELD. An operation sees only NaN, for no value, and values within the range of the row. */
#ifndef TRN_FIELD_H
#define TRN_FIELD_H

#include "terrain/job.h"
#include "window.h"

#include <math.h>

typedef struct {
    const trn_parameter *row;
    trn_port port;
} trn_field_guard;

/* Checks the job's fields that are in memory, and has the others checked as they are read, by way of `guards`. */
trn_status trn_guard_fields(trn_job *job, trn_field_guard guards[TRN_MAX_PORTS], trn_context *context);

/* The row of a field from column x on; NULL if the field is absent. */
static inline const float *trn_field_row(trn_raster field, int x, int y) {
    return field.cells ? trn_cell(field, x, y) : NULL;
}

/* The value at `x` in such a row. */
static inline float trn_field_value(const float *row, ptrdiff_t x, float otherwise) {
    return row && !isnan(row[x]) ? row[x] : otherwise;
}

#endif
