/* The output that says where each cell's height came from. Its cells hold these codes, and NaN for nodata. */
#ifndef TRN_PROVENANCE_H
#define TRN_PROVENANCE_H

#include "terrain/operation.h"

enum { TRN_MEASURED, TRN_ADJUSTED, TRN_INVENTED };

#define TRN_PROVENANCE_OUTPUT                                            \
    {                                                                    \
        .name = "provenance", .type = TRN_TYPE_CODES, .group = "Output", \
        .help = "Marks each cell: 0 measured, 1 adjusted, 2 invented"    \
    }

#endif
