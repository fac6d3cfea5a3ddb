/* Portable math against libm, cell sizes against published lengths, and water against its definition. */
#include "fixtures.h"
#include "portable_math.h"
#include "water.h"

TEST(portable_math_agrees_with_libm) {
    for (int i = -700; i <= 700; i++) {
        const double x = i * 0.01;
        CHECK_NEAR(trn_sin(x), sin(x), 2e-15);
        CHECK_NEAR(trn_cos(x), cos(x), 2e-15);
        CHECK_NEAR(trn_exp(x * 5) / exp(x * 5), 1, 1e-14);
        CHECK_NEAR(trn_log(exp(x * 5)), x * 5, 2e-14);
    }
}

/* The standard table for WGS 84 gives a degree at 60 N as 55,800 m by 111,412 m. */
TEST(cells_at_sixty_north_have_their_published_size) {
    trn_grid grid = {1, 1, {0, 1, 0, 60.5, 0, -1}, TRN_GROUND_GEOGRAPHIC, M_PI / 180, 6378137, 0.0818191908426};
    CHECK_NEAR(trn_grid_spacing(&grid, 0).x, 55800, 1);
    CHECK_NEAR(trn_grid_spacing(&grid, 0).y, 111412, 1);
    const double degree = 6378137 * M_PI / 180, y = 6378137 * asinh(tan(M_PI / 3));
    grid = (trn_grid){1, 1, {0, 1, 0, y + 0.5, 0, -1}, TRN_GROUND_MERCATOR, 1, 6378137, 0.0818191908426};
    CHECK_NEAR(trn_grid_spacing(&grid, 0).x * degree, 55800, 1);
    CHECK_NEAR(trn_grid_spacing(&grid, 0).y * degree * 2, 111412, 1);
}

static float at(trn_raster dem, int x, int y) {
    return trn_covers(dem.window, (trn_window){x, y, 1, 1}) ? *trn_cell(dem, x, y) : NAN;
}

static bool is_water(trn_raster dem, int x, int y) {
    bool found = false;
    for (int block = 0; block < 25; block++) {
        bool level = true;
        for (int cell = 0; cell < 25 && level; cell++)
            level = at(dem, x - block % 5 + cell % 5, y - block / 5 + cell / 5) == at(dem, x, y);
        found |= level;
    }
    for (int near = 0; near < 9; near++)
        found |= near != 4 && at(dem, x, y) == 0 && at(dem, x + near % 3 - 1, y + near / 3 - 1) == 0;
    return found;
}

TEST(water_and_shores_match_their_definition) {
    const trn_raster dem = sample_dem(150, 90);
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = floorf(*trn_cell(dem, x, y) / 25) - 2;
    }
    static uint32_t flags[90][150];
    trn_flag_water(dem, NAN, dem.window, flags[0], 150, 1, 2);
    int counts[3] = {0}, wrong = 0;
    EACH_CELL(dem, x, y) {
        uint32_t expected = is_water(dem, x, y);
        for (int near = 0; near < 25 && !expected; near++)
            expected = 2 * is_water(dem, x + near % 5 - 2, y + near / 5 - 2);
        wrong += flags[y][x] != expected;
        counts[expected]++;
    }
    CHECK(wrong == 0 && counts[0] > 500 && counts[1] > 500 && counts[2] > 500);
    free_raster(dem);
}
