#include "placement.h"

#include "parameter.h"

/* The rows before `like` are those that it replaces. */
static const trn_parameter parameters[] = {
    {.name = "size",
     TRN_VALUE(SIZE, trn_placement, size),
     .initial = "4096x4096",
     .min = 1,
     .max = INT32_MAX,
     .unit = "cells",
     .group = "Grid",
     .help = "Width and height of the raster"},
    {.name = "res",
     TRN_VALUE(EXTENT, trn_placement, res),
     .initial = "auto",
     .min = 1e-12,
     .max = 1e8,
     .unit = "CRS units",
     .group = "Grid",
     .help = "Cell size, or XxY for oblong cells. Auto is 30 m in any CRS"},
    {.name = "crs",
     TRN_VALUE(CRS, trn_placement, crs),
     .initial = "EPSG:3857",
     .group = "Grid",
     .help = "Coordinate system: a code, WKT, a PROJ string, or 'none'"},
    {.name = "west",
     TRN_VALUE(REAL, trn_placement, west),
     .initial = "0",
     .min = -1e15,
     .max = 1e15,
     .unit = "CRS units",
     .group = "Grid",
     .help = "Left edge of the raster"},
    {.name = "north",
     TRN_VALUE(REAL, trn_placement, north),
     .initial = "0",
     .min = -1e15,
     .max = 1e15,
     .unit = "CRS units",
     .group = "Grid",
     .help = "Top edge of the raster"},
    {.name = "like",
     TRN_VALUE(RASTER, trn_placement, like),
     .group = "Grid",
     .help = "Take size, cell size, CRS and corner from this raster"},
    {.name = "lengths",
     TRN_VALUE(CHOICE, trn_placement, lengths),
     .initial = "auto",
     TRN_CHOICES("auto", "ground", "map"),
     .group = "Grid",
     .advanced = true,
     .help = "In Web Mercator, whether lengths are true on the ground, or on an endless flat map. "
             "Auto is ground if crs or like is given, and map if not"},
    {0},
};

const trn_parameter *trn_placement_parameters(void) {
    return parameters;
}

trn_status trn_placement_complete(trn_placement *placement, const trn_pairs *given, trn_context *context) {
    for (const trn_parameter *row = parameters; placement->like && row < trn_row_named(parameters, "like"); row++)
        if (trn_pairs_find(given, row->name))
            return trn_fail(context, TRN_BAD_REQUEST, "like gives the whole grid, so %s cannot be given with it",
                            row->name);
    if (placement->lengths == TRN_LENGTHS_AUTO)
        placement->lengths = placement->like || trn_pairs_find(given, "crs") ? TRN_LENGTHS_GROUND : TRN_LENGTHS_MAP;
    return TRN_OK;
}

void trn_placement_write(trn_text *text, const trn_placement *placement) {
    trn_write_settings(text, placement->like ? trn_row_named(parameters, "like") : parameters, placement);
}
