/* Coordinate systems, and what they say about the ground under a grid. */
#ifndef TRN_CRS_H
#define TRN_CRS_H

#include "terrain/grid.h"

#include <gdal.h>
#include <ogr_srs_api.h>

/* Reads a definition without touching files or the network. NULL if it is not one. */
OGRSpatialReferenceH trn_crs_import(const char *definition);

/* "none" gives NULL. Release the result with OSRRelease. */
trn_status trn_crs_parse(const char *definition, OGRSpatialReferenceH *crs, trn_context *context);

/* A dataset's own CRS, as a copy with x first; NULL if it has none. */
OGRSpatialReferenceH trn_crs_of(GDALDatasetH dataset);

/* The shortest definition that gives this CRS back. Release it with CPLFree. */
char *trn_crs_text(OGRSpatialReferenceH crs);

/* Sets the grid's ground, unit and ellipsoid. A projection other than Mercator is taken as a plane. */
void trn_crs_describe(OGRSpatialReferenceH crs, trn_grid *grid);

/* Measures the cells of a plane grid with PROJ, and records them if they are over 1% from their size on
 * the map. Below that the map's size is kept, so that results do not depend on PROJ or on the extent. */
void trn_crs_measure(OGRSpatialReferenceH crs, trn_grid *grid);

#endif
