#include "field.h"

#include "text.h"
#include "window.h"

static trn_status check_range(const trn_parameter *row, trn_raster piece, trn_context *context) {
    const float least = (float)row->min, most = (float)row->max;
    for (int y = 0; y < piece.window.height; y++) {
        const float *values = piece.cells + y * piece.stride;
        int strays = 0;
        for (int x = 0; x < piece.window.width; x++)
            strays += (values[x] < least) | (values[x] > most);
        for (int x = 0; strays && x < piece.window.width; x++)
            if (values[x] < least || values[x] > most)
                return trn_fail(context, TRN_BAD_INPUT,
                                "%s must be from %s to %s%s%s, or nodata, but is %s at column %d, row %d of the DEM",
                                row->name, trn_real_text(row->min).chars, trn_real_text(row->max).chars,
                                row->unit ? " " : "", row->unit ? row->unit : "", trn_rounded_text(values[x], 8).chars,
                                piece.window.x + x, piece.window.y + y);
    }
    return TRN_OK;
}

static trn_status read_checked(void *data, trn_raster piece, trn_context *context) {
    const trn_field_guard *guard = data;
    TRN_TRY(guard->port.transfer(guard->port.data, piece, context));
    return check_range(guard->row, piece, context);
}

trn_status trn_guard_fields(trn_job *job, trn_field_guard guards[TRN_MAX_PORTS], trn_context *context) {
    const trn_parameter *rows = trn_recipe_operation(job->recipe)->inputs;
    for (int i = 0; i < trn_parameter_count(rows); i++) {
        trn_port *port = &job->inputs[i];
        if (rows[i].type != TRN_TYPE_FIELD || rows[i].min >= rows[i].max)
            continue;
        guards[i] = (trn_field_guard){&rows[i], *port};
        if (port->raster.cells)
            TRN_TRY(check_range(&rows[i], port->raster, context));
        else if (port->transfer)
            *port = (trn_port){.transfer = read_checked, .data = &guards[i]};
    }
    return TRN_OK;
}
