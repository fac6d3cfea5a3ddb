#include "inputs.h"

#include "describe.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

void trn_inputs_bindings(const trn_operation *operation, trn_inputs *inputs, trn_binding bindings[TRN_INPUT_TABLES]) {
    bool further = false;
    for (int i = 1; i < trn_parameter_count(operation->inputs); i++)
        further |= operation->inputs[i].type == TRN_TYPE_HEIGHTS;
    bindings[0] = (trn_binding){operation->inputs ? trn_reading_parameters : NULL, &inputs->reading};
    bindings[1] = (trn_binding){further ? trn_further_reading_parameters : NULL, &inputs->further_reading};
}

/* The keys `band` and `nodata` are for every DEM, and the other keys of reading for the first. */
static trn_reading further_reading(const trn_inputs *self) {
    return (trn_reading){self->reading.band, self->reading.nodata, .z_unit = self->further_reading.z_unit,
                         .res = {NAN, NAN}, .lone_band_serves = true};
}

static trn_status open_further(trn_inputs *self, int index, const trn_parameter *row, trn_job *job, trn_report *report,
                               trn_context *context) {
    trn_further_dem *further = &self->further[index];
    const trn_reading reading = further_reading(self);
    further->role = row->name;
    TRN_TRY(trn_further_dem_open(further, self->names[index], self->names[0], &reading, report, context));
    if (job->height_unit > 0)
        further->dem.metres /= job->height_unit;
    TRN_TRY(trn_further_dem_align(further, &further->dem.frame, &self->dem.frame, report, context));
    job->inputs[index] = further->port;
    return TRN_OK;
}

trn_status trn_inputs_open(trn_inputs *inputs, trn_job *job, trn_report *report, trn_context *context) {
    const trn_operation *operation = trn_recipe_operation(job->recipe);
    inputs->further = calloc(TRN_MAX_PORTS, sizeof *inputs->further);
    if (!inputs->further)
        return trn_out_of_memory(context);
    inputs->count = TRN_MAX_PORTS;
    TRN_TRY(trn_dem_open(inputs->names[0], &inputs->reading, &inputs->dem, report, context));
    job->grid = inputs->dem.frame.grid;
    TRN_TRY(trn_grid_check(&job->grid, context));
    if (operation->any_height_unit) {
        job->height_unit = inputs->dem.metres;
        inputs->dem.metres = 1;
    }
    TRN_TRY(trn_dem_port(&inputs->dem, &job->inputs[0], context));
    for (int i = 1; i < TRN_MAX_PORTS; i++) {
        if (!inputs->names[i])
            continue;
        const trn_parameter *row = &operation->inputs[i];
        if (row->type == TRN_TYPE_HEIGHTS) {
            TRN_TRY(open_further(inputs, i, row, job, report, context));
            continue;
        }
        TRN_TRY(trn_overlay_open(inputs->names[i], row, &inputs->dem.frame, &inputs->overlays[i], report, context));
        job->inputs[i] = (trn_port){.transfer = trn_overlay_read, .data = &inputs->overlays[i]};
    }
    if (!operation->outputs)
        trn_describe_file(&inputs->dem, report);
    return TRN_OK;
}

void trn_inputs_close(trn_inputs *inputs) {
    for (int i = 0; i < TRN_MAX_PORTS; i++)
        trn_overlay_close(&inputs->overlays[i]);
    for (int i = 0; i < inputs->count; i++)
        trn_further_dem_close(&inputs->further[i]);
    free(inputs->further);
    trn_dem_close(&inputs->dem);
}
