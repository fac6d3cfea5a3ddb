#include "lines.h"

#include <cpl_conv.h>
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

static void relay(const char *message, void *unused) {
    (void)unused;
    CPLError(CE_Failure, CPLE_AppDefined, "GEOS: %s", message);
}

/* GDAL may have a GEOS of its own, so geometries cross as well-known binary. */
OGRGeometryH trn_simplify_and_merge(OGRGeometryH parts, double tolerance) {
    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSContext_setErrorMessageHandler_r(geos, relay, NULL);
    size_t size = OGR_G_WkbSizeEx(parts);
    unsigned char *given = CPLMalloc(size);
    OGR_G_ExportToWkb(parts, wkbNDR, given);
    GEOSGeometry *whole = GEOSGeomFromWKB_buf_r(geos, given, size);
    GEOSGeometry *simple = whole ? GEOSTopologyPreserveSimplify_r(geos, whole, tolerance) : NULL;
    GEOSGeometry *merged = simple ? GEOSLineMergeDirected_r(geos, simple) : NULL;
    unsigned char *made = merged ? GEOSGeomToWKB_buf_r(geos, merged, &size) : NULL;
    OGRGeometryH line = NULL;
    if (made)
        OGR_G_CreateFromWkbEx(made, NULL, &line, size);
    GEOSFree_r(geos, made);
    GEOSGeom_destroy_r(geos, merged);
    GEOSGeom_destroy_r(geos, simple);
    GEOSGeom_destroy_r(geos, whole);
    GEOS_finish_r(geos);
    CPLFree(given);
    return line;
}
