/* Writing a result on its frame, in its DEM's unit and with its nodata, in any format. */
#ifndef TRN_OUTPUT_H
#define TRN_OUTPUT_H

#include "dem.h"
#include "staging.h"
#include "terrain/recipe.h"

typedef struct {
    const char *format;
    trn_list creation_options;
    int type;
    bool overwrite;
} trn_writing;

extern const trn_parameter trn_writing_parameters[];

typedef struct {
    const trn_parameter *row;
    const trn_writing *writing;
    trn_staging staging;
    GDALDriverH driver;
    GDALDataType type;

    const trn_frame *frame;
    const trn_dem *source; /* NULL for a generator */
    GDALDatasetH dataset;  /* always a GeoTIFF; other formats are copied from it */
    char *intermediate;    /* its path, if so */
    double nodata;
    bool nodata_declared;
} trn_output;

/* Settles the format and reserves the name, so that a bad one fails before any work. */
trn_status trn_output_reserve(const char *name, const trn_parameter *row, const trn_writing *writing,
                              trn_output *output, trn_context *context);

trn_status trn_output_create(trn_output *output, const trn_frame *frame, const trn_dem *source,
                             const trn_recipe *recipe, trn_context *context);

/* The `transfer` of a port whose data is a trn_output. */
trn_status trn_output_write(void *output, trn_raster piece, trn_context *context);

/* Completes the staged files. */
trn_status trn_output_finish(trn_output *output, trn_context *context);

void trn_output_close(trn_output *output);

#endif
