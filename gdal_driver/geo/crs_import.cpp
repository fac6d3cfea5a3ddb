// GDAL's C API cannot limit what a definition may read before 3.10, and definitions are untrusted.
#include "terrain/grid.h"

#include <ogr_spatialref.h>

extern "C" {
#include "crs.h"
}

OGRSpatialReferenceH trn_crs_import(const char *definition) {
    OGRSpatialReferenceH crs = OSRNewSpatialReference(nullptr);
    if (OGRSpatialReference::FromHandle(crs)->SetFromUserInput(
            definition, OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) == OGRERR_NONE)
        return crs;
    OSRRelease(crs);
    return nullptr;
}
