/* Arrays that a language binding lends to one run in place of files. An input is opened by its name as a GDAL
 * dataset, so whatever reads files reads arrays, and by the same rules. */
#ifndef TRN_ARRAY_H
#define TRN_ARRAY_H

#include "buffer.h"
#include "frame.h"
#include "terrain/recipe.h"

typedef struct trn_array {
    const char *name;
    int width, height;
    trn_buffer buffer; /* without cells if they come from `fetch` */
    /* Gives a view of `window`, valid until the next call. Returns false if it cannot. */
    bool (*fetch)(const struct trn_array *array, trn_window window, trn_buffer *view);
    const char *crs, *unit; /* NULL if not known */
    double transform[6];
    double nodata; /* NaN for none */
    double scale, offset;
} trn_array;

/* What an output turns out to be. It is valid only while `allocate` runs. */
typedef struct {
    const trn_frame *frame;
    const trn_recipe *recipe;
    trn_window window;
    GDALDataType type;
    double nodata;
    const char *unit;
} trn_array_form;

typedef struct trn_array_output {
    const char *name;
    /* Gives memory for the form's window. Returns false if it cannot. */
    bool (*allocate)(struct trn_array_output *output, const trn_array_form *form, trn_buffer *buffer);
} trn_array_output;

typedef struct {
    const trn_array *const *inputs;   /* ends with NULL */
    trn_array_output *const *outputs; /* ends with NULL */
    trn_window window;                /* of the outputs, in rows as they are stored; zeroed: all of them */
    bool cells_only;                  /* a generator need not look up its CRS, nor report its recipe */
    bool settle_only;                 /* stop once the outputs are allocated, and report the settled recipe */
    int64_t halo;                     /* set by the run, as by trn_settle */
} trn_loan;

/* trn_geo_run, where the names of the loan's arrays may stand among the arguments. */
trn_status trn_geo_run_lent(const char *verb, const char *const *arguments, trn_loan *loan, trn_report *report,
                            trn_context *context);

/* Makes `loan` this thread's, and returns the one before. */
const trn_loan *trn_loan_swap(const trn_loan *loan);

/* This thread's arrays, by name. NULL if it is not one. */
const trn_array *trn_lent_input(const char *name);
trn_array_output *trn_lent_output(const char *name);

/* GDALOpenEx, for files and for lent arrays. */
GDALDatasetH trn_open_dataset(const char *name, unsigned flags);

#endif
