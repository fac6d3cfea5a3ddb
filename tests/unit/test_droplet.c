/* Droplet erosion in basins and crops. test_erosion.c has what every method must do. */
#include "landforms.h"

enum { SIDE = 97, CELL = 10 };

static trn_raster eroded(const char *keys, trn_raster dem, double cell, trn_report *report) {
    return eroded_by("droplet", keys, job_on(dem, cell), report);
}

TEST(a_closed_basin_loses_nothing_and_fills_its_floor) {
    trn_report report = {0};
    const trn_raster dem = shaped(bowl, 161, CELL), result = eroded("water=erode,lifetime=30", dem, CELL, &report);
    CHECK(figure(&report, "exported_quanta") == 0 && figure(&report, "eroded_quanta") > 0);
    CHECK(*trn_cell(result, 80, 80) > *trn_cell(dem, 80, 80) + 1 &&
          *trn_cell(result, 115, 80) < *trn_cell(dem, 115, 80));
    trn_report_clear(&report);
    free_raster(dem);
    free_raster(result);
}

TEST(a_crop_matches_the_whole_beyond_the_halo) {
    const char *text = "method=droplet,scale=200,lifetime=9,strength=0.5,quantum=0.0001";
    trn_grid grid = trn_grid_plane(300, 280, CELL);
    const trn_raster dem = sample_dem(300, 280), whole = processed("erode", text, grid, dem, NULL);
    grid = trn_grid_plane(260, 230, CELL);
    grid.transform[0] = 31 * CELL;
    grid.transform[3] = -43 * CELL;
    const trn_raster crop = {trn_cell(dem, 31, 43), dem.stride, trn_whole(&grid)};
    trn_raster part = processed("erode", text, grid, crop, NULL);
    part.window = (trn_window){31, 43, 260, 230};
    CHECK(same_bits(whole, trn_part(part, (trn_window){31 + 80, 43 + 80, 100, 70})));
    CHECK(!same_bits(whole, part));
    free_raster(dem);
    free_raster(whole);
    free_raster(part);
}

TEST(the_count_of_droplets_is_what_was_asked_for) {
    trn_report report = {0};
    const trn_raster dem = shaped(cone, SIDE, CELL);
    free_raster(eroded("droplets=25000", dem, CELL, &report));
    CHECK_NEAR(figure(&report, "droplets"), 25000, 250);
    trn_report_clear(&report);
    free_raster(dem);
}
