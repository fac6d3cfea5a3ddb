#include "describe.h"

#include "reporting.h"
#include "support.h"

#include <cpl_string.h>
#include <geotiff.h>
#include <xtiffio.h>

static const char *format_of(const trn_dem *dem) {
    GDALDriverH driver = GDALGetDatasetDriver(dem->dataset);
    return driver ? GDALGetDriverShortName(driver) : "";
}

static const char *datum_of(const trn_dem *dem) {
    OGRSpatialReferenceH crs = dem->frame.crs;
    if (crs && OSRIsVertical(crs))
        return OSRGetAttrValue(crs, "VERT_DATUM", 0);
    return crs && OSRGetAxesCount(crs) == 3 ? "the ellipsoid" : NULL;
}

/* GDAL drops vertical keys that do not make a whole CRS, but they are often all that names a datum. */
static void describe_geokeys(const trn_dem *dem, trn_report *report) {
    static const geokey_t keys[] = {GTRasterTypeGeoKey, VerticalCSTypeGeoKey, VerticalDatumGeoKey, VerticalUnitsGeoKey};
    TIFF *tiff = EQUAL(format_of(dem), "GTiff") && !STARTS_WITH(dem->name, "/vsi") ? XTIFFOpen(dem->name, "r") : NULL;
    GTIF *geokeys = tiff ? GTIFNew(tiff) : NULL;
    unsigned short code;
    char citation[256];
    for (int i = 0; geokeys && i < TRN_COUNT(keys); i++)
        if (GTIFKeyGetSHORT(geokeys, keys[i], &code, 0, 1) == 1)
            trn_report_item(report, "geokeys", CPLSPrintf("%s=%d", GTIFKeyName(keys[i]), code));
    if (geokeys && GTIFKeyGetASCII(geokeys, VerticalCitationGeoKey, citation, sizeof citation) > 0)
        trn_report_item(report, "geokeys", CPLSPrintf("VerticalCitationGeoKey=%s", citation));
    if (geokeys)
        GTIFFree(geokeys);
    if (tiff)
        XTIFFClose(tiff);
}

void trn_describe_file(const trn_dem *dem, trn_report *report) {
    OGRSpatialReferenceH crs = dem->frame.crs;
    const char *datum = datum_of(dem);
    const char *stamp = GDALGetMetadataItem(dem->dataset, "TERRAIN_RECIPE", NULL);
    trn_report_text(report, "format", format_of(dem));
    trn_report_text(report, "type", GDALGetDataTypeName(GDALGetRasterDataType(dem->band)));
    trn_report_text(report, "vertical_datum", datum ? datum : "not stated");
    trn_report_text(report, "crs", crs && OSRGetName(crs) ? OSRGetName(crs) : "none");
    trn_report_text(report, "registration", dem->frame.points ? "point" : "area");
    trn_report_real(report, "height_unit_m", dem->metres);
    trn_report_text(report, "nodata", dem->has_nodata ? trn_real_text(dem->nodata).chars : dem->mask ? "mask" : "none");
    if (stamp)
        trn_report_text(report, "made_by", stamp);
    describe_geokeys(dem, report);
}

void trn_describe_datum(const trn_dem *dem, trn_report *report) {
    const char *datum = datum_of(dem);
    trn_report keys = {0};
    describe_geokeys(dem, &keys);
    for (int i = keys.count - 1; !datum && i >= 0; i--)
        if (STARTS_WITH(keys.entries[i].text, "Vertical") && !STARTS_WITH(keys.entries[i].text, "VerticalUnits"))
            datum = keys.entries[i].text;
    trn_report_item(report, "vertical_datums", CPLSPrintf("%.300s: %.300s", dem->name, datum ? datum : "not stated"));
    trn_report_clear(&keys);
}
