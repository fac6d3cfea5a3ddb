/* What blend and merge share: reading DEMs that have grids of their own, and writing heights with their provenance. */
#ifndef TRN_STREAMING_H
#define TRN_STREAMING_H

#include "port.h"
#include "provenance.h"
#include "window.h"

/* The cells of the grid where a port may have values. */
static inline trn_window trn_port_extent(const trn_port *port, const trn_grid *grid) {
    return port->extent.width ? port->extent : trn_whole(grid);
}

static inline double trn_port_ratio(const trn_port *port) {
    return port->cell_ratio > 0 ? port->cell_ratio : 1;
}

/* Copies an input's values into a piece of the grid, of any size. */
trn_status trn_port_read(const trn_port *port, trn_raster piece, trn_context *context);

/* Fills a piece with heights, and `codes` with their provenance if it has cells. */
typedef trn_status trn_piece_maker(void *data, trn_raster heights, trn_raster codes, trn_context *context);

/* Writes the job's first two outputs piece by piece, taking the progress from `done` to 1. */
trn_status trn_write_pieces(const trn_job *job, trn_piece_maker *make, void *data, double done, trn_context *context);

/* The memory of one piece. */
double trn_piece_bytes(const trn_grid *grid);

#endif
