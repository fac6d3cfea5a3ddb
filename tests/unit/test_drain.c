/* Filling against its definition, and breaching against cuts that are known. */
#include "fixtures.h"
#include "hash.h"

#include <stdio.h>

static float height_or_nan(trn_raster dem, int x, int y) {
    return trn_covers(dem.window, (trn_window){x, y, 1, 1}) ? *trn_cell(dem, x, y) : NAN;
}

/* Planchon and Darboux (2002): flood everything, then let the water out until nothing moves. */
static trn_raster filled_slowly(trn_raster dem, float rise) {
    const trn_raster water = new_raster(dem.window);
    EACH_CELL(dem, x, y) {
        *trn_cell(water, x, y) = isnan(*trn_cell(dem, x, y)) ? NAN : INFINITY;
    }
    for (int sweep = 0, moved = 1; moved; sweep++) {
        moved = 0;
        for (int cell = 0; cell < trn_cell_count(dem.window); cell++) {
            const int i = cell % dem.window.width, j = cell / dem.window.width;
            const int x = sweep & 1 ? i : dem.window.width - 1 - i, y = sweep & 2 ? j : dem.window.height - 1 - j;
            for (int k = 0; k < 9 && *trn_cell(water, x, y) > *trn_cell(dem, x, y); k++) {
                const float beside = height_or_nan(water, x + k % 3 - 1, y + k / 3 - 1);
                const float level = fmaxf(*trn_cell(dem, x, y), beside + rise * (k % 2 ? 1 : sqrtf(2)));
                moved += level < *trn_cell(water, x, y);
                *trn_cell(water, x, y) = fminf(level, *trn_cell(water, x, y));
            }
        }
    }
    return water;
}

/* Noise of a few levels has ties, flats and winding spillways everywhere. */
static trn_raster noise(int width, int height, int seed) {
    const trn_raster dem = new_raster((trn_window){0, 0, width, height});
    EACH_CELL(dem, x, y) {
        const uint64_t hash = trn_hash(trn_hash((uint64_t)seed, x), y);
        const float bowl = seed % 2 ? 0 : floorf(hypotf((float)x - 250, (float)y - 250) / 40);
        *trn_cell(dem, x, y) = hash % 20011 == 0 ? NAN : (float)(hash >> (seed % 3 ? 61 : 44)) - 3 + bowl;
    }
    return dem;
}

TEST(a_fill_is_the_lowest_surface_that_drains) {
    const int shapes[][2] = {{3, 3}, {256, 256}, {257, 255}, {513, 258}, {40, 770}, {530, 512}};
    for (int i = 0; i < TRN_COUNT(shapes); i++) {
        about("%d x %d", shapes[i][0], shapes[i][1]);
        const trn_raster dem = noise(shapes[i][0], shapes[i][1], i + 1), expected = filled_slowly(dem, 0);
        const trn_raster filled = processed("drain", "", trn_grid_plane(shapes[i][0], shapes[i][1], 10), dem, NULL);
        CHECK(same_bits(expected, filled));
        free_raster(dem), free_raster(expected), free_raster(filled);
    }
}

TEST(a_minimum_slope_gives_the_lowest_surface_that_falls_at_it) {
    const trn_raster dem = noise(300, 280, 2), expected = filled_slowly(dem, 10 * tanf(0.1F * (float)M_PI / 180));
    const trn_raster filled = processed("drain", "min-slope=0.1", trn_grid_plane(300, 280, 10), dem, NULL);
    double worst = 0;
    EACH_CELL(dem, x, y) {
        worst = fmax(worst, fabsf(*trn_cell(filled, x, y) - *trn_cell(expected, x, y)));
    }
    CHECK_RANGE(worst, 0, 1e-4);
    free_raster(dem), free_raster(expected), free_raster(filled);
}

TEST(a_bowl_holds_its_volume) {
    const trn_raster dem = new_raster((trn_window){0, 0, 601, 601});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)fmin(((x - 300) * (x - 300) + (y - 300) * (y - 300)) / 625.0, 100);
    }
    trn_report report = {0};
    free_raster(processed("drain", "", trn_grid_plane(601, 601, 2), dem, &report));
    CHECK_NEAR(figure(&report, "filled_m3") / (M_PI * 500 * 500 * 100 / 2), 1, 1e-4);
    CHECK_NEAR(figure(&report, "deepest_fill_m"), 100, 0);
    trn_report_clear(&report);
    free_raster(dem);
}

/* A valley that falls to the west along row 20, dammed by a road 3 cells wide. */
static trn_raster dammed_valley(void) {
    const trn_raster dem = new_raster((trn_window){0, 0, 80, 41});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)x / 8 + (float)abs(y - 20) + (x >= 30 && x < 33 ? 4.0F : 0);
    }
    return dem;
}

TEST(a_breach_cuts_a_culvert_and_its_limits_leave_a_fill) {
    const trn_raster dem = dammed_valley();
    const trn_grid grid = trn_grid_plane(80, 41, 2);
    const trn_raster cut = processed("drain", "method=breach", grid, dem, NULL),
                     filled = processed("drain", "", grid, dem, NULL);
    int wrong = 0;
    EACH_CELL(dem, x, y) {
        wrong += *trn_cell(cut, x, y) != (y == 20 && x >= 30 && x < 33 ? *trn_cell(dem, 33, 20) : *trn_cell(dem, x, y));
    }
    CHECK_RANGE(wrong, 0, 0);
    const char *const limits[] = {"max-length=5.9", "max-depth=3.8", "max-length=6", "max-depth=3.9"};
    for (int i = 0; i < TRN_COUNT(limits); i++) {
        char text[60];
        snprintf(text, sizeof text, "method=breach,%s", limits[i]);
        about("%s", text);
        const trn_raster limited = processed("drain", text, grid, dem, NULL);
        CHECK(same_bits(i < 2 ? filled : cut, limited));
        free_raster(limited);
    }
    free_raster(dem), free_raster(cut), free_raster(filled);
}

TEST(a_breach_takes_a_long_shallow_cut_over_a_short_deep_one) {
    const trn_raster dem = new_raster((trn_window){0, 0, 25, 9});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)(y != 4 ? 100 : x == 3 ? 0 : x < 3 ? 10 : 1);
    }
    const trn_raster cut = processed("drain", "method=breach", trn_grid_plane(25, 9, 1), dem, NULL);
    CHECK(*trn_cell(cut, 2, 4) == 10 && *trn_cell(cut, 4, 4) == 0 && *trn_cell(cut, 24, 4) == 0);
    free_raster(dem), free_raster(cut);
}

TEST(a_breached_dem_drains_and_moves_less_earth_than_a_fill) {
    const trn_grid grid = trn_grid_plane(300, 280, 10);
    for (int i = 0; i < 3; i++) {
        const trn_raster dem = i ? noise(300, 280, i + 2) : sample_dem(300, 280);
        trn_report breach = {0}, fill = {0};
        const trn_raster cut = processed("drain", "method=breach", grid, dem, &breach), again = filled_slowly(cut, 0);
        free_raster(processed("drain", "", grid, dem, &fill));
        CHECK(same_bits(cut, again));
        CHECK_RANGE(figure(&breach, "cut_m3") + figure(&breach, "filled_m3"), 1, figure(&fill, "filled_m3"));
        trn_report_clear(&breach), trn_report_clear(&fill);
        free_raster(dem), free_raster(cut), free_raster(again);
    }
}
