#include "describe.h"

#include "reporting.h"
#include "support.h"

#include <cpl_string.h>
#include <geotiff.h>
#include <xtiffio.h>

/* GDAL drops vertical keys that do not make a whole CRS, but they are often all that names a datum. */
static void describe_geokeys(const char *path, trn_report *report) {
    static const geokey_t keys[] = {GTRasterTypeGeoKey, VerticalCSTypeGeoKey, VerticalDatumGeoKey, VerticalUnitsGeoKey};
    TIFF *tiff = XTIFFOpen(path, "r");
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
    const char *format = GDALGetDriverShortName(GDALGetDatasetDriver(dem->dataset));
    const char *datum = crs && OSRIsVertical(crs) ? OSRGetAttrValue(crs, "VERT_DATUM", 0) : NULL;
    const char *stamp = GDALGetMetadataItem(dem->dataset, "TERRAIN_RECIPE", NULL);
    trn_report_text(report, "format", format);
    trn_report_text(report, "type", GDALGetDataTypeName(GDALGetRasterDataType(dem->band)));
    trn_report_text(report, "vertical_datum", datum ? datum : "not stated");
    trn_report_text(report, "crs", crs && OSRGetName(crs) ? OSRGetName(crs) : "none");
    trn_report_text(report, "registration", dem->frame.points ? "point" : "area");
    trn_report_real(report, "height_unit_m", dem->metres);
    trn_report_text(report, "nodata", dem->has_nodata ? trn_real_text(dem->nodata).chars : dem->mask ? "mask" : "none");
    if (stamp)
        trn_report_text(report, "made_by", stamp);
    if (EQUAL(format, "GTiff") && !STARTS_WITH(dem->name, "/vsi"))
        describe_geokeys(dem->name, report);
}
