/* Points and boxes as users type them: numbers between commas, in a frame's CRS or in one that follows in brackets. */
#ifndef TRN_COORDINATES_H
#define TRN_COORDINATES_H

#include "mapping.h"

/* These give cells of the frame. `key` names the text in messages. */
trn_status trn_read_point(const char *key, const char *text, const trn_frame *frame, trn_point *point,
                          trn_context *context);
trn_status trn_read_box(const char *key, const char *text, const trn_frame *frame, trn_box *box, trn_context *context);

#endif
