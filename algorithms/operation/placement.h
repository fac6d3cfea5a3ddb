/* The keys that give a generator its grid. The geo layer turns them into one. */
#ifndef TRN_PLACEMENT_H
#define TRN_PLACEMENT_H

#include "pairs.h"

enum { TRN_LENGTHS_AUTO, TRN_LENGTHS_GROUND, TRN_LENGTHS_MAP };

typedef struct {
    int64_t size[2];
    double res[2];
    const char *crs, *like;
    double west, north;
    int lengths;
} trn_placement;

/* Refuses `like` beside the keys that it replaces, and settles `lengths`. */
trn_status trn_placement_complete(trn_placement *placement, const trn_pairs *given, trn_context *context);

void trn_placement_write(trn_text *text, const trn_placement *placement);

#endif
