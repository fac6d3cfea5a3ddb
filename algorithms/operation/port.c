#include "port.h"

#include "window.h"

#include <stdlib.h>

trn_status trn_channel_view(trn_channel *channel, trn_window window, trn_raster *view, trn_context *context) {
    const trn_port *port = channel->port;
    *view = (trn_raster){0};
    if (port->raster.cells) {
        if (!trn_covers(port->raster.window, window))
            return trn_fail(context, TRN_BAD_REQUEST, "a raster does not cover the %d x %d cells at %d, %d",
                            window.width, window.height, window.x, window.y);
        *view = trn_part(port->raster, window);
    } else if (port->transfer) {
        if (trn_cell_count(window) > channel->capacity) {
            trn_channel_close(channel);
            channel->buffer = malloc((size_t)trn_cell_count(window) * sizeof(float));
            if (!channel->buffer)
                return trn_out_of_memory(context);
            channel->capacity = trn_cell_count(window);
        }
        *view = trn_packed(channel->buffer, window);
    }
    return TRN_OK;
}

static trn_status transfer(const trn_port *port, trn_raster view, trn_context *context) {
    return port->transfer && !port->raster.cells ? port->transfer(port->data, view, context) : TRN_OK;
}

trn_status trn_channel_write(const trn_channel *channel, trn_raster view, trn_context *context) {
    return transfer(channel->port, view, context);
}

trn_status trn_channel_read(trn_channel *channel, trn_window window, trn_raster *view, trn_context *context) {
    TRN_TRY(trn_channel_view(channel, window, view, context));
    return transfer(channel->port, *view, context);
}

void trn_channel_close(trn_channel *channel) {
    free(channel->buffer);
    *channel = (trn_channel){.port = channel->port};
}
