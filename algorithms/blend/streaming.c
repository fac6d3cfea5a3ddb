#include "streaming.h"

trn_status trn_port_read(const trn_port *port, trn_raster piece, trn_context *context) {
    const trn_tiling parts = trn_cut(piece.window, TRN_PIECE_WIDTH + 2, TRN_PIECE_HEIGHT + 2); /* with a halo */
    for (int64_t i = 0; i < parts.count; i++) {
        const trn_raster part = trn_part(piece, trn_piece(&parts, i));
        if (!port->raster.cells) {
            TRN_TRY(port->transfer(port->data, part, context));
            continue;
        }
        trn_raster view;
        TRN_TRY(trn_channel_view(&(trn_channel){port}, part.window, &view, context));
        for (int y = 0; y < part.window.height; y++)
            memcpy(part.cells + y * part.stride, view.cells + y * view.stride,
                   (size_t)part.window.width * sizeof(float));
    }
    return TRN_OK;
}

static trn_status write_piece(trn_channel channels[2], trn_window cells, trn_piece_maker *make, void *data,
                              trn_context *context) {
    trn_raster heights, codes;
    TRN_TRY(trn_channel_view(&channels[0], cells, &heights, context));
    TRN_TRY(trn_channel_view(&channels[1], cells, &codes, context));
    TRN_TRY(make(data, heights, codes, context));
    TRN_TRY(trn_channel_write(&channels[0], heights, context));
    return trn_channel_write(&channels[1], codes, context);
}

trn_status trn_write_pieces(const trn_job *job, trn_piece_maker *make, void *data, double done, trn_context *context) {
    const trn_tiling pieces = trn_cut(job->window, TRN_PIECE_WIDTH, TRN_PIECE_HEIGHT);
    trn_channel channels[2] = {{&job->outputs[0]}, {&job->outputs[1]}};
    trn_status status = TRN_OK;
    for (int64_t i = 0; status == TRN_OK && i < pieces.count; i++) {
        status = trn_progress(context, done + (1 - done) * (double)i / (double)pieces.count);
        if (status == TRN_OK)
            status = write_piece(channels, trn_piece(&pieces, i), make, data, context);
    }
    trn_channel_close(&channels[0]);
    trn_channel_close(&channels[1]);
    return status;
}

double trn_piece_bytes(const trn_grid *grid) {
    return (double)sizeof(float) * (TRN_MIN(grid->width, TRN_PIECE_WIDTH) + 2) *
           (TRN_MIN(grid->height, TRN_PIECE_HEIGHT) + 2);
}
