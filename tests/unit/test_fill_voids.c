#include "fixtures.h"

typedef double surface(double x, double y);
typedef bool region(int x, int y);

static double plane(double x, double y) {
    return 500 + 0.3 * x - 0.2 * y;
}

static double saddle(double x, double y) {
    return 500 + ((x - 100) * (x - 100) - (y - 80) * (y - 80)) / 100;
}

static double slanting_ridges(double x, double y) {
    return 500 + 20 * sin((x + 0.6 * y) / 9);
}

/* A gorge that falls gently to the east. */
static double gorge(double x, double y) {
    return 100 - 0.02 * x + TRN_MIN(6 * fabs(y - 80), 30) + 0.01 * fabs(y - 80);
}

static double coast(double x, double y) {
    return TRN_MAX(0, 60 - hypot(x - 80, y - 80) * hypot(x - 80, y - 80) / 15);
}

static bool ragged_hole(int x, int y) {
    return hypot(x - 100, y - 80) < 22 + 6 * sin(5 * atan2(y - 80, x - 100));
}

static bool nothing(int x, int y) {
    return x < 0 && y < 0;
}

static trn_raster drawn(surface *height, region *hole, int width, int rows) {
    const trn_raster dem = new_raster((trn_window){0, 0, width, rows});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = hole(x, y) ? NAN : (float)height(x, y);
    }
    return dem;
}

static trn_raster filled(const char *text, surface *height, region *hole, int width, int rows) {
    const trn_raster dem = drawn(height, hole, width, rows);
    const trn_raster result = processed("fill-voids", text, trn_grid_plane(width, rows, 10), dem, NULL);
    int changed = 0;
    EACH_CELL(dem, x, y) {
        changed += !hole(x, y) && *trn_cell(dem, x, y) != *trn_cell(result, x, y);
    }
    CHECK_RANGE(changed, 0, 0);
    free_raster(dem);
    return result;
}

/* Frees the result. NaN if a cell is. */
static double worst_error(trn_raster result, surface *height) {
    double worst = 0;
    EACH_CELL(result, x, y) {
        const double error = fabs(*trn_cell(result, x, y) - height(x, y));
        worst = isnan(error) || error > worst ? error : worst;
    }
    free_raster(result);
    return worst;
}

TEST(planes_and_saddles_are_restored) {
    CHECK_RANGE(worst_error(filled("", plane, ragged_hole, 200, 160), plane), 0, 0.02);
    CHECK_RANGE(worst_error(filled("method=textured", plane, ragged_hole, 200, 160), plane), 0, 0.02);
    CHECK_RANGE(worst_error(filled("drain=no", saddle, ragged_hole, 200, 160), saddle), 0, 0.1);
}

/* A plate without steering misses by half of their 20 m. */
TEST(ridges_carry_on_through_a_void) {
    CHECK_RANGE(worst_error(filled("drain=no", slanting_ridges, ragged_hole, 200, 160), slanting_ridges), 0, 3);
}

TEST(a_river_crosses_the_fill) {
    const char *const texts[] = {"drain=no", "method=smooth", "method=textured"};
    for (int i = 0; i < TRN_COUNT(texts); i++) {
        about("%s", texts[i]);
        const trn_raster result = filled(texts[i], gorge, ragged_hole, 200, 160);
        const trn_raster level = processed("drain", "method=fill", trn_grid_plane(200, 160, 10), result, NULL);
        double deepest = 0;
        EACH_CELL(result, x, y) {
            deepest = fmax(deepest, *trn_cell(level, x, y) - *trn_cell(result, x, y));
        }
        CHECK(i == 0 ? deepest > 1 : deepest < 1e-4);
        free_raster(result);
        free_raster(level);
    }
}

TEST(a_fill_does_not_dip_under_the_sea_beside_it) {
    const trn_raster result = filled("", coast, ragged_hole, 200, 160);
    float lowest = 1;
    EACH_CELL(result, x, y) {
        lowest = TRN_MIN(lowest, *trn_cell(result, x, y));
    }
    CHECK(lowest == 0 && *trn_cell(result, 90, 80) > 30);
    free_raster(result);
}

/* Its box is too large to solve at once. */
static bool long_stripe(int x, int y) {
    return abs(x - y) < 4 && x > 5 && x < 1490;
}

TEST(tiles_join_without_a_step) {
    CHECK_RANGE(worst_error(filled("", plane, long_stripe, 1500, 1500), plane), 0, 0.2);
}

static bool round_on_the_ground(int x, int y) {
    return hypot(x - 100, 2 * (y - 40)) < 24;
}

static double squashed_ridges(double x, double y) {
    return slanting_ridges(x, 2 * y);
}

TEST(oblong_cells_are_measured_on_the_ground) {
    trn_grid grid = trn_grid_plane(200, 80, 10);
    grid.transform[5] = -20;
    const trn_raster dem = drawn(squashed_ridges, round_on_the_ground, 200, 80);
    CHECK_RANGE(worst_error(processed("fill-voids", "drain=no", grid, dem, NULL), squashed_ridges), 0, 3);
    free_raster(dem);
}

TEST(test_holes_on_a_plane_report_no_error) {
    trn_report report = {0};
    const trn_raster dem = drawn(plane, nothing, 200, 160);
    const trn_raster result = processed("fill-voids", "test-holes=7", trn_grid_plane(200, 160, 10), dem, &report);
    CHECK(same_bits(dem, result) && figure(&report, "test_holes") == 7 && figure(&report, "test_radius_m") == 80);
    CHECK_RANGE(figure(&report, "test_worst_m"), 0, 0.01);
    trn_report_clear(&report);
    free_raster(dem);
    free_raster(result);
}

static bool vast_hole(int x, int y) {
    return hypot(x - 450, y - 450) < 420;
}

static double broad_saddle(double x, double y) {
    return saddle(x / 4, y / 4);
}

TEST(a_void_too_wide_to_solve_at_once_is_restored_from_a_coarser_grid) {
    CHECK_RANGE(worst_error(filled("drain=no", broad_saddle, vast_hole, 900, 900), broad_saddle), 0, 2);
}
