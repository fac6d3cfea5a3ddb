/* Droplet erosion against conservation, symmetry and scale. */
#include "fixtures.h"

#include <stdio.h>

enum { SIDE = 97, MIDDLE = SIDE / 2, CELL = 10 };

static double flat(double x, double y) {
    return 100 + 0 * (x + y);
}

static double cone(double x, double y) {
    return 1000 - 0.5 * hypot(x, y);
}

static double cliff(double x, double y) {
    return 100 + (x > 0 ? 300 : 0) + 0.001 * x + 0.0001 * fabs(y);
}

/* A bowl inside a level rim, so that nothing can leave. */
static double bowl(double x, double y) {
    return 100 + 0.5 * fmin(hypot(x, y), 400);
}

static trn_raster shaped(double (*height)(double, double), int side, double cell) {
    const trn_raster dem = new_raster((trn_window){0, 0, side, side});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)height((x + 0.5 - side / 2.0) * cell, (y + 0.5 - side / 2.0) * cell);
    }
    return dem;
}

static trn_raster eroded(const char *keys, trn_raster dem, double cell, trn_report *report) {
    char text[200];
    snprintf(text, sizeof text, "method=droplet,%s", keys);
    about("%s", text);
    return processed("erode", text, trn_grid_plane(dem.window.width, dem.window.height, cell), dem, report);
}

/* How far any inner cell stands above, or lies below, all eight of its neighbours. */
static double worst_spike(trn_raster dem) {
    double worst = 0;
    EACH_CELL(trn_part(dem, (trn_window){1, 1, SIDE - 2, SIDE - 2}), x, y) {
        double low = INFINITY, high = -INFINITY;
        for (int near = 0; near < 9; near += 1 + (near == 3)) {
            low = fmin(low, *trn_cell(dem, x + near % 3 - 1, y + near / 3 - 1));
            high = fmax(high, *trn_cell(dem, x + near % 3 - 1, y + near / 3 - 1));
        }
        worst = fmax(worst, fmax(*trn_cell(dem, x, y) - high, low - *trn_cell(dem, x, y)));
    }
    return worst;
}

static const char *const strengths[] = {"", "strength=100", "capacity=100", "steering=d8"};

TEST(a_flat_stays_flat) {
    const trn_raster dem = shaped(flat, SIDE, CELL);
    for (int i = 0; i < 2; i++) {
        const trn_raster result = eroded(i ? "water=erode,strength=100" : "", dem, CELL, NULL);
        CHECK(same_bits(dem, result));
        free_raster(result);
    }
    free_raster(dem);
}

TEST(the_books_balance_against_the_rasters_and_no_spike_grows) {
    double (*const shapes[])(double, double) = {cone, cliff};
    for (int i = 0; i < 2 * TRN_COUNT(strengths); i++) {
        trn_report report = {0};
        const trn_raster dem = shaped(shapes[i % 2], SIDE, CELL), result = eroded(strengths[i / 2], dem, CELL, &report);
        double lost = 0;
        EACH_CELL(dem, x, y) {
            lost += ((double)*trn_cell(dem, x, y) - *trn_cell(result, x, y)) * CELL * CELL;
        }
        CHECK(figure(&report, "eroded_quanta") > 0);
        CHECK(figure(&report, "eroded_quanta") ==
              figure(&report, "deposited_quanta") + figure(&report, "exported_quanta"));
        CHECK(figure(&report, "eroded_m3") == figure(&report, "deposited_m3") + figure(&report, "exported_m3"));
        CHECK_NEAR(lost, figure(&report, "exported_m3"), 1); /* Float32 rounds each cell */
        CHECK_RANGE(worst_spike(result), 0, CELL);
        trn_report_clear(&report);
        free_raster(dem);
        free_raster(result);
    }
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

TEST(a_cone_erodes_evenly) {
    const trn_raster dem = shaped(cone, SIDE, CELL);
    for (int i = 0; i < TRN_COUNT(strengths); i++) {
        const trn_raster result = eroded(strengths[i], dem, CELL, NULL);
        double quadrants[4] = {0}, total = 0;
        EACH_CELL(dem, x, y) {
            const double cut =
                x == MIDDLE || y == MIDDLE ? 0 : fmaxf(*trn_cell(dem, x, y) - *trn_cell(result, x, y), 0);
            quadrants[(x > MIDDLE) + 2 * (y > MIDDLE)] += cut;
            total += cut;
        }
        for (int quadrant = 0; quadrant < 4; quadrant++)
            CHECK_NEAR(quadrants[quadrant] * 4 / total, 1, 0.08);
        free_raster(result);
    }
    free_raster(dem);
}

TEST(the_defaults_erode_the_same_volume_at_10_20_and_40_m) {
    double least = INFINITY, most = 0;
    for (int cell = 10; cell <= 40; cell *= 2) {
        trn_report report = {0};
        const trn_raster dem = generated("method=fbm,seed=9,wavelength=3000,relief=900,octaves=6",
                                         trn_grid_plane(4000 / cell, 4000 / cell, cell));
        free_raster(eroded("", dem, cell, &report));
        least = fmin(least, figure(&report, "eroded_m3"));
        most = fmax(most, figure(&report, "eroded_m3"));
        trn_report_clear(&report);
        free_raster(dem);
    }
    CHECK_RANGE(most / least, 1, 1.15);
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

TEST(a_lake_and_its_shore_keep_their_bits) {
    const trn_raster dem = sample_dem(SIDE, SIDE), result = eroded("strength=10", dem, CELL, NULL);
    int moved[2] = {0};
    EACH_CELL(dem, x, y) {
        moved[hypot(x - 30, y - 30) < 6] += *trn_cell(dem, x, y) != *trn_cell(result, x, y);
    }
    CHECK(moved[1] == 0 && moved[0] > SIDE * SIDE / 2);
    free_raster(dem);
    free_raster(result);
}

TEST(the_count_of_droplets_is_what_was_asked_for) {
    trn_report report = {0};
    const trn_raster dem = shaped(cone, SIDE, CELL);
    free_raster(eroded("droplets=25000", dem, CELL, &report));
    CHECK_NEAR(figure(&report, "droplets"), 25000, 250);
    trn_report_clear(&report);
    free_raster(dem);
}
