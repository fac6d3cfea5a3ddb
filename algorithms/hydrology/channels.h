/* Channels: the cells that drain enough area to be streams, as a forest with Strahler orders. */
#ifndef TRN_CHANNELS_H
#define TRN_CHANNELS_H

#include "network.h"

typedef struct {
    int x, y;
    float area, level;
    int32_t receiver; /* -1 at a mouth */
    int32_t line;     /* for the caller */
    uint8_t direction, order, donors;
    uint8_t waiting, ties; /* while ordering: the donors still to come, and how many had the highest order */
} trn_channel_cell;

typedef struct {
    trn_channel_cell *cells; /* release them with free() */
    int64_t count, sea_cells;
} trn_channels;

/* After trn_route. */
trn_status trn_find_channels(trn_sheet *sheet, double min_area, double share, trn_channels *channels);

#endif
