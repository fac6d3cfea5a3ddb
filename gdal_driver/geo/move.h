/* Moving, turning and scaling a DEM onto another frame, with the mask that picks a part of it. */
#ifndef TRN_MOVE_H
#define TRN_MOVE_H

#include "parameter.h"
#include "resample.h"

typedef struct {
    const char *at;
    double rotation, scale;
} trn_move;

extern const trn_parameter trn_move_parameters[];

static inline bool trn_is_moving(const trn_move *move) {
    return move->at || move->rotation != 0 || move->scale != 1;
}

/* The frame of `from` once the middle of its cells `part` has moved. It borrows the CRS of `onto`. */
trn_status trn_moved_frame(const trn_move *move, const trn_frame *from, trn_window part, const trn_frame *onto,
                           trn_frame *moved, trn_context *context);

/* The same frame, as one that is placed even if its file is not. It borrows the CRS. */
trn_frame trn_as_placed(const trn_frame *frame);

/* The box around the cells of `bounds` that are inside a mask. It is zeroed if there are none. */
trn_status trn_mask_extent(const trn_port *mask, trn_window bounds, trn_window *extent, trn_context *context);

/* Opens a resampler that carries `mask` from `moved` to `onto`, and gives its port. `mask` must outlive it. */
trn_port trn_moved_mask(trn_resampler *resampler, trn_port *mask, const trn_frame *moved, const trn_frame *onto);

#endif
