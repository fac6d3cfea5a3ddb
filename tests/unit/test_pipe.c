/* The pipe model against hydrostatics, steady sheet flow and its own budgets. */
#include "landforms.h"

enum { CELL = 10, INITIAL_WATER = 4, FLOW = 3, WATER_DEPTH = 4 };

static double pond_floor(double x, double y) {
    return floor(0.05 * hypot(x, 2 * y) + 3 * sin(x / 30)) / 4; /* in quarters, so that depths are exact */
}

TEST(a_lake_stays_at_rest_over_a_rough_floor) {
    const trn_raster dem = shaped(pond_floor, 81, CELL), lake = new_raster(dem.window), depths = new_raster(dem.window);
    EACH_CELL(dem, x, y) {
        *trn_cell(lake, x, y) = fmaxf(3 - *trn_cell(dem, x, y), 0);
    }
    trn_job job = job_on(dem, CELL);
    job.inputs[INITIAL_WATER].raster = lake;
    job.outputs[WATER_DEPTH].raster = depths;
    const trn_raster result = eroded_by("pipe", "rain-rate=0,steps=500,water=erode", job, NULL);
    CHECK(*trn_cell(lake, 40, 40) == 3 && same_bits(lake, depths) && same_bits(dem, result));
    free_raster(dem);
    free_raster(lake);
    free_raster(depths);
    free_raster(result);
}

TEST(a_column_of_water_finds_its_level) {
    const trn_raster dem = shaped(bowl, 61, CELL), column = new_raster(dem.window), depths = new_raster(dem.window);
    EACH_CELL(trn_part(column, (trn_window){33, 31, 4, 4}), x, y) {
        *trn_cell(column, x, y) = 40;
    }
    trn_job job = job_on(dem, CELL);
    job.inputs[INITIAL_WATER].raster = column;
    job.outputs[WATER_DEPTH].raster = depths;
    free_raster(eroded_by("pipe", "rain-rate=0,erodibility=0,time-step=0.3,steps=20000", job, NULL));
    const double level = cbrt(3 * 16 * 40 * CELL * CELL / (4 * M_PI)); /* of that volume in a cone of slope 1/2 */
    double worst = 0;
    EACH_CELL(dem, x, y) {
        worst = fmax(worst, fabs(*trn_cell(depths, x, y) - fmax(100 + level - *trn_cell(dem, x, y), 0)));
    }
    CHECK_RANGE(worst / level, 0, 0.01);
    free_raster(dem);
    free_raster(column);
    free_raster(depths);
}

/* At r metres from the top the discharge is rain * r / 2, and Darcy-Weisbach gives h^3 = f q^2 / (8 g S). */
TEST(steady_runoff_from_a_cone_has_the_depth_of_theory_in_every_direction) {
    const trn_raster dem = shaped(cone, 161, CELL), depths = new_raster(dem.window);
    trn_job job = job_on(dem, CELL);
    job.outputs[WATER_DEPTH].raster = depths;
    free_raster(eroded_by("pipe", "erodibility=0,rain-rate=180,friction=0.4,time-step=1.5,steps=1500", job, NULL));
    double least = INFINITY, most = 0;
    EACH_CELL(dem, x, y) {
        const double r = CELL * hypot(x - 80, y - 80), discharge = 0.18 / 3600 * r / 2;
        const double ratio = *trn_cell(depths, x, y) / cbrt(0.4 * discharge * discharge / (8 * 9.81 * 0.5));
        if (r > 400 && r < 750)
            least = fmin(least, ratio), most = fmax(most, ratio);
    }
    CHECK_RANGE(least, 0.95, 1.05);
    CHECK_RANGE(most, 0.95, 1.05);
    free_raster(dem);
    free_raster(depths);
}

TEST(the_water_budget_closes_against_the_rain_and_the_depth_map) {
    trn_report report = {0};
    const trn_raster dem = sample_dem(600, 300), depths = new_raster(dem.window);
    trn_job job = job_on(dem, CELL);
    job.outputs[WATER_DEPTH].raster = depths;
    free_raster(eroded_by("pipe", "rain-rate=72", job, &report));
    double land = -figure(&report, "water_cells"), stored = 0;
    EACH_CELL(dem, x, y) {
        land += !isnan(*trn_cell(dem, x, y));
        stored += isnan(*trn_cell(dem, x, y)) ? 0 : *trn_cell(depths, x, y) * (double)(CELL * CELL);
        if (*trn_cell(depths, x, y) < 0)
            CHECK(false);
    }
    const double rain = 0.072 / 3600 * figure(&report, "storm_seconds") * land * CELL * CELL;
    CHECK_NEAR(figure(&report, "water_supplied_m3") / rain, 1, 1e-5);
    CHECK_NEAR(figure(&report, "water_stored_m3") / stored, 1, 1e-5);
    CHECK_NEAR((figure(&report, "water_drained_m3") + stored) / rain, 1, 1e-5);
    CHECK(figure(&report, "water_drained_m3") > 0.01 * rain);
    trn_report_clear(&report);
    free_raster(dem);
    free_raster(depths);
}

TEST(a_closed_basin_keeps_its_sediment_and_gains_a_level_floor) {
    trn_report report = {0};
    const trn_raster dem = shaped(bowl, 121, CELL),
                     result = eroded_by("pipe", "water=erode", job_on(dem, CELL), &report);
    CHECK(figure(&report, "exported_quanta") == 0 && figure(&report, "eroded_quanta") > 0);
    CHECK(*trn_cell(result, 60, 60) > *trn_cell(dem, 60, 60) + 10 &&
          *trn_cell(result, 90, 60) < *trn_cell(dem, 90, 60));
    CHECK_NEAR(*trn_cell(result, 63, 60) - *trn_cell(result, 60, 60), 0, 3); /* it was 15 */
    trn_report_clear(&report);
    free_raster(dem);
    free_raster(result);
}
