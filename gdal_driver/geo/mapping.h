/* Where the cells of one frame lie on another. Positions are in cells from the top-left corner of the library's grid.
 */
#ifndef TRN_MAPPING_H
#define TRN_MAPPING_H

#include "frame.h"
#include "lattice.h"

typedef struct {
    double to_map[6], to_cells[6];
    OGRCoordinateTransformationH projection; /* NULL if the frames share a CRS, or one has none */
    double turn, middle;                     /* of a geographic target: 360 degrees, and its middle longitude */
} trn_mapping;

/* The geotransform of the frame's cells in the library's order. */
void trn_frame_upright(const trn_frame *frame, double transform[6]);

/* Returns false if PROJ knows no way between the two. */
bool trn_mapping_open(trn_mapping *mapping, const trn_frame *from, const trn_frame *to);
void trn_mapping_close(trn_mapping *mapping);

/* A point that has no place on the target becomes NaN. */
trn_point trn_mapped(const trn_mapping *mapping, trn_point point);

/* The box around the image of a window. It is empty, with `least` above `most`, if there is none. */
typedef struct {
    trn_point least, most;
} trn_box;

trn_box trn_mapped_box(const trn_mapping *mapping, trn_window window);

/* The cells of `bounds` that a box touches. */
trn_window trn_box_cells(trn_box box, trn_window bounds);

#endif
