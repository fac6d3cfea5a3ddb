/* The plugin loads into other programs, so it reaches GEOS through their GDAL instead of linking it. */
#include "lines.h"

OGRGeometryH trn_simplify_and_merge(OGRGeometryH parts, double tolerance) {
    return OGR_G_ForceToLineString(OGR_G_SimplifyPreserveTopology(parts, tolerance));
}
