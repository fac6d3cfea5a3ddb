/* Writing lines on a frame, as a layer in any format that OGR can create. */
#ifndef TRN_LINES_H
#define TRN_LINES_H

#include "frame.h"
#include "terrain/job.h"

typedef struct {
    const char *name; /* for messages */
    const trn_parameter *fields;
    const trn_frame *frame;
    GDALDatasetH dataset;
    OGRLayerH layer;
    int columns[TRN_MAX_FIELDS]; /* of each field in the layer; -1 if the format has no place for it */
    bool in_transaction;
} trn_lines;

/* Start with `name`, `fields` and `frame` set. Each of `options` goes to the dataset if its driver lists it there,
 * and otherwise to the layer. */
trn_status trn_lines_create(trn_lines *lines, GDALDriverH driver, const char *path, const trn_list *options,
                            const trn_recipe *recipe, trn_context *context);

/* The `take_line` of a port whose data is a trn_lines. */
trn_status trn_lines_write(void *lines, const trn_line *line, trn_context *context);

trn_status trn_lines_finish(trn_lines *lines, trn_context *context);
void trn_lines_close(trn_lines *lines);

/* Simplifies lines that run end to start, keeping their ends, and merges them into one. NULL on failure.
 * The GDAL plugin links its own form of this, so that it needs no GEOS beside GDAL's. */
OGRGeometryH trn_simplify_and_merge(OGRGeometryH parts, double tolerance);

#endif
