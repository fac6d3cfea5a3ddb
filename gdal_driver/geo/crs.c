#include "crs.h"

#include "gdal_errors.h"
#include "lattice.h"
#include "text.h"

#include <cpl_string.h>
#include <math.h>

trn_status trn_crs_parse(const char *definition, OGRSpatialReferenceH *crs, trn_context *context) {
    *crs = NULL;
    if (trn_same_name(definition, "none"))
        return TRN_OK;
    const bool bare_code = definition[strspn(definition, "0123456789")] == '\0';
    OGRSpatialReferenceH parsed = trn_crs_import(bare_code ? CPLSPrintf("EPSG:%.20s", definition) : definition);
    trn_gdal_forget();
    if (!parsed)
        return trn_fail(
            context, TRN_BAD_REQUEST,
            "crs '%.200s' is not one that PROJ knows; give a code such as EPSG:32632, WKT, or a PROJ string",
            definition);
    if (!OSRIsGeographic(parsed) && !OSRIsProjected(parsed) && !OSRIsLocal(parsed)) {
        OSRRelease(parsed);
        return trn_fail(context, TRN_BAD_REQUEST, "crs '%.200s' is neither projected nor geographic", definition);
    }
    OSRSetAxisMappingStrategy(parsed, OAMS_TRADITIONAL_GIS_ORDER);
    *crs = parsed;
    return TRN_OK;
}

OGRSpatialReferenceH trn_crs_of(GDALDatasetH dataset) {
    OGRSpatialReferenceH own = GDALGetSpatialRef(dataset), copy = own ? OSRClone(own) : NULL;
    if (copy)
        OSRSetAxisMappingStrategy(copy, OAMS_TRADITIONAL_GIS_ORDER);
    return copy;
}

char *trn_crs_text(OGRSpatialReferenceH crs) {
    if (!crs)
        return CPLStrdup("none");
    const char *authority = OSRGetAuthorityName(crs, NULL), *code = OSRGetAuthorityCode(crs, NULL);
    char *text = NULL;
    if (authority && code) {
        text = CPLStrdup(CPLSPrintf("%.40s:%.40s", authority, code));
        OGRSpatialReferenceH named = trn_crs_import(text);
        const char *const loosely[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", NULL};
        const bool same = named && OSRIsSameEx(named, crs, loosely);
        OSRRelease(named);
        trn_gdal_forget();
        if (same)
            return text;
        CPLFree(text);
    }
    OSRExportToWktEx(crs, &text, (const char *const[]){"FORMAT=WKT2_2018", "MULTILINE=NO", NULL});
    return text;
}

/* Mercator about the equator. The ellipsoidal form is within 1% of the web one. */
static bool is_mercator(OGRSpatialReferenceH crs) {
    const char *projection = OSRIsProjected(crs) ? OSRGetAttrValue(crs, "PROJECTION", 0) : NULL;
    return projection && STARTS_WITH_CI(projection, "Mercator") &&
           OSRGetProjParm(crs, SRS_PP_SCALE_FACTOR, 1, NULL) == 1 &&
           OSRGetProjParm(crs, SRS_PP_STANDARD_PARALLEL_1, 0, NULL) == 0 &&
           OSRGetProjParm(crs, SRS_PP_FALSE_NORTHING, 0, NULL) == 0;
}

void trn_crs_describe(OGRSpatialReferenceH crs, trn_grid *grid) {
    grid->ground = TRN_GROUND_PLANE;
    grid->unit = 1;
    if (!crs)
        return;
    const bool geographic = OSRIsGeographic(crs);
    grid->unit = geographic ? OSRGetAngularUnits(crs, NULL) : OSRGetLinearUnits(crs, NULL);
    if (geographic || (!trn_grid_is_rotated(grid) && is_mercator(crs))) {
        const double inverse_flattening = OSRGetInvFlattening(crs, NULL);
        const double flattening = inverse_flattening ? 1 / inverse_flattening : 0;
        grid->ground = geographic ? TRN_GROUND_GEOGRAPHIC : TRN_GROUND_MERCATOR;
        grid->semi_major = OSRGetSemiMajor(crs, NULL);
        grid->eccentricity = sqrt(flattening * (2 - flattening));
    }
    if (geographic && trn_grid_is_rotated(grid)) {
        grid->ground = TRN_GROUND_PLANE;
        grid->unit *= grid->semi_major;
    }
}
