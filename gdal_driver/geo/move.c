#include "move.h"

#include "coordinates.h"
#include "port.h"
#include "portable_math.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>

const trn_parameter trn_move_parameters[] = {
    {.name = "at",
     TRN_VALUE(POINT, trn_move, at),
     .group = "Moving",
     .help = "Where the middle of the cutline, or else of the patch, goes. It is in the base's CRS unless one follows, "
             "as in '8.5,47.1 [EPSG:4326]'"},
    {.name = "rotate",
     TRN_VALUE(REAL, trn_move, rotation),
     .initial = "0",
     .min = -360,
     .max = 360,
     .unit = "degrees",
     .group = "Moving",
     .help = "Turns the patch clockwise about that middle"},
    {.name = "scale",
     TRN_VALUE(REAL, trn_move, scale),
     .initial = "1",
     .min = 0.001,
     .max = 1000,
     .group = "Moving",
     .help = "Multiplies the patch's width and height alike, so that its slopes stay"},
    {0},
};

trn_frame trn_as_placed(const trn_frame *frame) {
    trn_frame placed = *frame;
    trn_frame_upright(frame, placed.transform);
    placed.placed = true;
    placed.flipped = false;
    return placed;
}

static trn_status find_target(const trn_move *move, const trn_frame *from, trn_point middle, const trn_frame *onto,
                              trn_point *target, trn_context *context) {
    trn_mapping mapping = {0};
    *target = middle;
    if (move->at)
        TRN_TRY(trn_read_point("at", move->at, onto, target, context));
    else if (from->placed && onto->placed)
        *target = trn_mapping_open(&mapping, from, onto) ? trn_mapped(&mapping, middle) : (trn_point){NAN, NAN};
    trn_mapping_close(&mapping);
    return isfinite(target->x)
               ? TRN_OK
               : trn_fail(context, TRN_BAD_INPUT, "the patch has no place in the base's CRS; give --at");
}

/* Of a frame's rows, clockwise from the east. */
static double bearing(const trn_frame *frame) {
    return frame->transform[4] != 0 && frame->placed ? -atan2(frame->transform[4], frame->transform[1]) : 0;
}

static trn_spacing spacing_near(const trn_frame *frame, double row) {
    return trn_grid_spacing(&frame->grid, (int)TRN_CLAMP(row, 0, frame->grid.height - 1));
}

/* Sizes on the ground are kept, whatever the two projections. Cells that have no place take the size of the target's.
 */
trn_status trn_moved_frame(const trn_move *move, const trn_frame *from, trn_window part, const trn_frame *onto,
                           trn_frame *moved, trn_context *context) {
    const trn_point middle = {part.x + part.width / 2.0, part.y + part.height / 2.0};
    trn_point target;
    TRN_TRY(find_target(move, from, middle, onto, &target, context));
    const trn_spacing there = spacing_near(onto, target.y), here = from->placed ? spacing_near(from, middle.y) : there;
    const double angle = move->rotation * TRN_PI / 180 + bearing(from) - bearing(onto);
    const double cosine = move->scale * trn_cos(angle), sine = move->scale * trn_sin(angle);
    const trn_point column = {cosine * here.x / there.x, sine * here.x / there.y};
    const trn_point row = {-sine * here.y / there.x, cosine * here.y / there.y};
    trn_point corner = {target.x - middle.x * column.x - middle.y * row.x,
                        target.y - middle.x * column.y - middle.y * row.y};
    /* Cells that can coincide are moved a whole number, and so are not blurred. */
    if (fabs(fabs(column.x) + fabs(column.y) - 1) + fabs(fabs(row.x) + fabs(row.y) - 1) + fabs(sine * cosine) < 1e-6)
        corner = (trn_point){round(corner.x), round(corner.y)};
    double t[6];
    trn_frame_upright(onto, t);
    *moved = (trn_frame){onto->crs,
                         true,
                         {t[0] + corner.x * t[1] + corner.y * t[2], column.x * t[1] + column.y * t[2],
                          row.x * t[1] + row.y * t[2], t[3] + corner.x * t[4] + corner.y * t[5],
                          column.x * t[4] + column.y * t[5], row.x * t[4] + row.y * t[5]},
                         .grid = trn_grid_plane(from->grid.width, from->grid.height, 1)};
    return TRN_OK;
}

static void threshold(trn_raster piece, float least, float outside) {
    for (ptrdiff_t y = 0; y < piece.window.height; y++)
        for (float *cell = piece.cells + y * piece.stride, *end = cell + piece.window.width; cell < end; cell++)
            *cell = fabsf(*cell) > least ? 1 : outside;
}

trn_status trn_mask_extent(const trn_port *mask, trn_window bounds, trn_window *extent, trn_context *context) {
    const trn_tiling pieces = trn_cut(bounds, TRN_PIECE_WIDTH, TRN_PIECE_HEIGHT);
    trn_channel channel = {mask};
    trn_status status = TRN_OK;
    *extent = (trn_window){0};
    for (int64_t i = 0; status == TRN_OK && i < pieces.count; i++) {
        trn_raster piece;
        status = trn_channel_read(&channel, trn_piece(&pieces, i), &piece, context);
        if (status == TRN_OK) {
            threshold(piece, 0, NAN);
            *extent = trn_enclosing(*extent, trn_valued_cells(piece));
            status = trn_progress(context, 0);
        }
    }
    trn_channel_close(&channel);
    return status;
}

static trn_status read_as_ones(void *mask, trn_raster piece, trn_context *context) {
    const trn_port *port = mask;
    TRN_TRY(port->transfer(port->data, piece, context));
    threshold(piece, 0, 0);
    return TRN_OK;
}

static trn_status read_rounded(void *resampler, trn_raster piece, trn_context *context) {
    TRN_TRY(trn_resampler_port(resampler).transfer(resampler, piece, context));
    threshold(piece, 0.5F, 0);
    return TRN_OK;
}

trn_port trn_moved_mask(trn_resampler *resampler, trn_port *mask, const trn_frame *moved, const trn_frame *onto) {
    trn_mapping mapping;
    trn_resampler_open(resampler, (trn_port){.transfer = read_as_ones, .data = mask}, moved, onto);
    trn_mapping_open(&mapping, moved, onto); /* they share a CRS, so neither can fail */
    const trn_box box = trn_mapped_box(&mapping, trn_around(mask->extent, 1, trn_whole(&moved->grid)));
    trn_mapping_close(&mapping);
    return (trn_port){
        .transfer = read_rounded, .data = resampler, .extent = trn_box_cells(box, trn_whole(&onto->grid))};
}
