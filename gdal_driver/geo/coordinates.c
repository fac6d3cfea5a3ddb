#include "coordinates.h"

#include "support.h"
#include "text.h"

#include <cpl_string.h>
#include <math.h>

/* A CRS in brackets is how QGIS writes a point. Python joins a tuple with "x". */
static trn_status read_numbers(const char *key, const char *text, int count, double *values, OGRSpatialReferenceH *crs,
                               trn_context *context) {
    const char *open = strchr(text, '['), *close = strrchr(text, ']');
    char *copy = CPLStrdup(text);
    copy[strcspn(copy, "[")] = '\0';
    char **words = CSLTokenizeString2(copy, ", x", 0);
    bool valid = CSLCount(words) == count && (!open || (close && close > open));
    for (int i = 0; valid && i < count; i++) {
        const char *end;
        values[i] = trn_read_real(words[i], &end);
        valid = !*end && isfinite(values[i]) && (i < 2 || values[i] > values[i - 2]);
    }
    CSLDestroy(words);
    trn_status status = TRN_OK;
    if (!valid) {
        status = trn_fail(context, TRN_BAD_REQUEST, "%s must be %s, not '%.100s'", key,
                          count == 2 ? "X,Y" : "XMIN,YMIN,XMAX,YMAX", text);
    } else if (open) {
        CPLStrlcpy(copy, open + 1, (size_t)(close - open));
        status = trn_crs_parse(copy, crs, context);
    }
    CPLFree(copy);
    return status;
}

static trn_status read_place(const char *key, const char *text, int count, const trn_frame *frame, trn_box *box,
                             trn_context *context) {
    double v[4] = {0};
    trn_frame typed = {.placed = true};
    TRN_TRY(read_numbers(key, text, count, v, &typed.crs, context));
    const double transform[6] = {v[0], count == 4 ? v[2] - v[0] : 0, 0, v[1], 0, count == 4 ? v[3] - v[1] : 0};
    memcpy(typed.transform, transform, sizeof transform);
    trn_mapping mapping;
    const bool possible = trn_mapping_open(&mapping, &typed, frame);
    *box = trn_mapped_box(&mapping, (trn_window){0, 0, 1, 1});
    trn_mapping_close(&mapping);
    trn_frame_release(&typed);
    if (!possible || !isfinite(box->least.x))
        return trn_fail(context, TRN_BAD_REQUEST, "%s=%.100s has no place in the CRS of the DEM", key, text);
    return TRN_OK;
}

trn_status trn_read_point(const char *key, const char *text, const trn_frame *frame, trn_point *point,
                          trn_context *context) {
    trn_box box = {0};
    const trn_status status = read_place(key, text, 2, frame, &box, context);
    *point = box.least;
    return status;
}

trn_status trn_read_box(const char *key, const char *text, const trn_frame *frame, trn_box *box, trn_context *context) {
    return read_place(key, text, 4, frame, box, context);
}
