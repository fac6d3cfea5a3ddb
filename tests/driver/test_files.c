/* The driver and the geo layer from C, so that the sanitizers see them. The Python tests go further. */
#include "fixtures.h"
#include "terrain/geo.h"

#include <cpl_vsi.h>
#include <gdal.h>

static trn_raster read_all(const char *name) {
    GDALDatasetH dataset = GDALOpen(name, GA_ReadOnly);
    const trn_window all = {0, 0, GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset)};
    const trn_raster raster = new_raster(all);
    CHECK(GDALRasterIO(GDALGetRasterBand(dataset, 1), GF_Read, 0, 0, all.width, all.height, raster.cells, all.width,
                       all.height, GDT_Float32, 0, 0) == CE_None);
    GDALClose(dataset);
    return raster;
}

static void check_same_files(const char *a, const char *b) {
    const trn_raster first = read_all(a), second = read_all(b);
    CHECK(same_bits(first, second));
    free_raster(first);
    free_raster(second);
}

#define RUN(verb, ...) trn_geo_run(verb, (const char *const[]){__VA_ARGS__, NULL}, &report, &context)

TEST(files_go_through_every_verb) {
    trn_context context = {0};
    trn_report report = {0};
    const char *dem = "/vsimem/a/dem.tif", *string = "TERRAIN:method=fbm,size=300x270,crs=EPSG:2227,west=6e6,north=2e6";
    const char *road = "{\"type\":\"LineString\",\"coordinates\":[[-122.4,37.4],[-122.3,37.5]]}";
    trn_geo_register();
    VSIMkdir("/vsimem/a", 0700);
    CHECK(RUN("generate", "method", "fbm", "like", string, "output", dem) == TRN_OK);
    check_same_files(dem, string);
    CHECK(RUN("erode", "input", dem, "output", dem) == TRN_OUTPUT_EXISTS);
    CHECK(RUN("erode", "input", dem, "output", "/vsimem/a/b.tif", "mask", road, "z-unit", "ft", "flow-map",
              "/vsimem/a/f.img") == TRN_OK);
    CHECK(RUN("erode", "input", string, "output", "/vsimem/a/c.tif", "mask", road, "z-unit", "ft", "of", "COG") ==
          TRN_OK);
    check_same_files("/vsimem/a/b.tif", "/vsimem/a/c.tif");
    CHECK(RUN("erode", "input", dem, "output", "/vsimem/a/d.tif", "ot", "Byte") == TRN_BAD_REQUEST);
    CHECK(RUN("info", "input", dem) == TRN_OK && figure(&report, "valid_cells") == 300 * 270);
    char *json = trn_report_json(&report), *usage = trn_usage_json(NULL);
    CHECK(strstr(json, "\"valid_cells\": 81000") && strstr(usage, "\"droplet\""));
    free(json);
    free(usage);
    trn_report_clear(&report);
    VSIRmdirRecursive("/vsimem/a");
}

TEST(the_largest_raster_answers_at_its_far_corner_and_from_its_overviews) {
    trn_geo_register();
    GDALDatasetH dataset = GDALOpen("TERRAIN:method=fbm,size=2147483647", GA_ReadOnly);
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    double corner[4], low, high, mean, deviation;
    static float block[256 * 256];
    CHECK(GDALRasterIO(band, GF_Read, INT32_MAX - 2, INT32_MAX - 2, 2, 2, corner, 2, 2, GDT_Float64, 0, 0) == CE_None);
    CHECK(GDALReadBlock(band, INT32_MAX / 256, INT32_MAX / 256, block) == CE_None &&
          block[254 * 256 + 254] == corner[3]);
    CHECK(GDALReadBlock(GDALGetOverview(band, GDALGetOverviewCount(band) - 1), 0, 0, block) == CE_None);
    CHECK(GDALGetRasterStatistics(band, TRUE, TRUE, &low, &high, &mean, &deviation) == CE_None);
    CHECK_NEAR(mean, 750, 5);
    CHECK_NEAR(deviation, 1500 / 7.0, 5);
    GDALClose(dataset);
}
