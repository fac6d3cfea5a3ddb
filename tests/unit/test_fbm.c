/* fbm against the textbook formulas, fed the same gradients, and against what theory says of its statistics. */
#include "fixtures.h"
#include "hash.h"

#include <stdio.h>

static double ramp(uint32_t column, uint32_t row, double dx, double dy) {
    uint32_t hash = (column * 0x9E3779B1U ^ row * 0x85EBCA77U) * 0x2C1B3C6DU;
    hash ^= hash >> 15;
    return ((int32_t)(hash * 0x297A2D39U) * dx + (int32_t)(hash * 0x7FEB352DU) * dy) * 0x1p-31;
}

static double perlin(double x, double y) {
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const double i = floor(x) + (corner & 1), j = floor(y) + (corner >> 1), s = 1 - fabs(x - i),
                     t = 1 - fabs(y - j);
        const double fade =
            (6 * pow(s, 5) - 15 * pow(s, 4) + 10 * pow(s, 3)) * (6 * pow(t, 5) - 15 * pow(t, 4) + 10 * pow(t, 3));
        sum += fade * ramp((uint32_t)(int64_t)i, (uint32_t)(int64_t)j, x - i, y - j);
    }
    return sum / 0.17614;
}

/* Every corner nearby, with no search for the triangle. `y` counts rows. */
static double simplex(double x, double y) {
    double sum = 0;
    for (int64_t j = (int64_t)y - 2; j <= (int64_t)y + 2; j++)
        for (int64_t i = (int64_t)x - 2; i <= (int64_t)x + 2; i++) {
            const double dx = x - (double)i - 0.5 * (double)(j & 1), dy = (y - (double)j) * sqrt(0.75);
            sum += pow(fmax(0.75 - dx * dx - dy * dy, 0), 4) * ramp((uint32_t)i, (uint32_t)j, dx, dy);
        }
    return sum / 0.027509;
}

static double origin(uint64_t key) {
    return (double)(key >> 32) + trn_unit_interval(key << 32);
}

static double textbook_fbm(bool triangles, double x, double y) {
    double sum = 0, variance = 0;
    for (int octave = 0; octave < 10; octave++) {
        const uint64_t key = trn_hash(trn_stage_key(5, 0), octave);
        const double frequency = pow(1.87, octave) / 3000, amplitude = pow(0.6, octave);
        const double u = x * frequency + origin(trn_hash(key, 0));
        const double v = y * frequency / (triangles ? sqrt(0.75) : 1) + origin(trn_hash(key, 1));
        sum += amplitude * (triangles ? simplex(u, v) : perlin(u, v));
        variance += amplitude * amplitude;
    }
    return 350 + 100 * sum / sqrt(variance);
}

TEST(both_noises_match_the_textbook_on_upright_flipped_and_rotated_grids) {
    static const double transforms[][6] = {{-700, 7, 0, 350, 0, -7}, {0, 7, 0, 0, 0, 5}, {80, 8, 6, 60, 6, -8}};
    for (int i = 0; i < 6; i++) {
        char text[200];
        snprintf(text, sizeof text,
                 "method=fbm,seed=5,noise=%s,octaves=10,lacunarity=1.87,persistence=0.6,wavelength=3000,relief=700",
                 i % 2 ? "simplex" : "perlin");
        about("%s on grid %d", text, i / 2);
        trn_grid grid = trn_grid_plane(270, 23, 1);
        const double *t = memcpy(grid.transform, transforms[i / 2], sizeof grid.transform);
        const trn_raster made = generated(text, grid);
        double worst = 0;
        EACH_CELL(made, x, y) {
            const double east = t[0] + (x + 0.5) * t[1] + (y + 0.5) * t[2],
                         north = t[3] + (x + 0.5) * t[4] + (y + 0.5) * t[5];
            worst = fmax(worst, fabs(*trn_cell(made, x, y) - textbook_fbm(i % 2, east, north)));
        }
        CHECK_RANGE(worst, 0, 0.002);
        free_raster(made);
    }
}

typedef struct {
    double mean, deviation, skew, slope_x, slope_y;
} statistics;

static statistics measure(const char *text, trn_grid grid) {
    const trn_raster made = generated(text, grid);
    const double count = (double)trn_cell_count(made.window);
    statistics found = {0};
    EACH_CELL(made, x, y) {
        found.mean += *trn_cell(made, x, y) / count;
    }
    const trn_spacing cell = trn_grid_spacing(&grid, grid.height / 2);
    EACH_CELL(made, x, y) {
        const double height = *trn_cell(made, x, y), above = height - found.mean;
        found.deviation += above * above / count;
        found.skew += above * above * above / count;
        found.slope_x += fabs(height - *trn_cell(made, TRN_MAX(x - 1, 0), y)) / cell.x / count;
        found.slope_y += fabs(height - *trn_cell(made, x, TRN_MAX(y - 1, 0))) / cell.y / count;
    }
    found.deviation = sqrt(found.deviation);
    found.skew /= pow(found.deviation, 3);
    free_raster(made);
    return found;
}

TEST(every_form_fills_its_relief_and_leans_its_own_way) {
    static const char *const forms[] = {"plain", "ridged", "billow"};
    for (int i = 0; i < 6; i++) {
        char text[200];
        snprintf(text, sizeof text, "method=fbm,relief=700,wavelength=7,form=%s,noise=%s", forms[i / 2],
                 i % 2 ? "simplex" : "perlin");
        about("%s", text);
        const statistics found = measure(text, trn_grid_plane(512, 512, 10.1));
        CHECK_NEAR(found.mean, 350, 1);
        CHECK_NEAR(found.deviation, 100, 1);
        CHECK(i / 2 == 0 ? fabs(found.skew) < 0.03 : found.skew * (i / 2 == 1 ? -1 : 1) > 0.3);
    }
}

TEST(slopes_far_from_the_origin_match_those_at_it) {
    const char *text = "method=fbm,wavelength=8,relief=2,octaves=5";
    trn_grid grid = trn_grid_plane(700, 700, 0.1);
    const statistics near = measure(text, grid);
    grid.transform[0] = -2e7;
    grid.transform[3] = 9e6;
    const statistics far = measure(text, grid);
    CHECK_NEAR(far.slope_x / near.slope_x, 1, 0.05);
    CHECK_NEAR(far.slope_y / near.slope_y, 1, 0.05);
}

TEST(hills_have_the_same_height_and_slopes_at_every_latitude) {
    const char *text = "method=fbm,wavelength=800,octaves=3";
    const statistics flat = measure(text, trn_grid_plane(700, 700, 20));
    for (int latitude = -80; latitude <= 80; latitude += 16) {
        const double north = latitude * M_PI / 180, cell = 20 / cos(north);
        const trn_grid grids[] = {
            {700,
             700,
             {170, cell / 111320, 0, latitude, 0, -20 / 111320.0},
             TRN_GROUND_GEOGRAPHIC,
             M_PI / 180,
             6378137,
             0.08},
            {700, 700, {1e7, cell, 0, 6378137 * asinh(tan(north)), 0, -cell}, TRN_GROUND_MERCATOR, 1, 6378137, 0.08}};
        for (int i = 0; i < 2; i++) {
            about("grid %d at latitude %d", i, latitude);
            const statistics found = measure(text, grids[i]);
            CHECK_NEAR(found.deviation / flat.deviation, 1, 0.12);
            CHECK_NEAR(found.slope_x / flat.slope_x, 1, 0.12);
            CHECK_NEAR(found.slope_x / found.slope_y, 1, 0.05);
        }
    }
}

TEST(a_slight_warp_moves_the_ground_slightly) {
    const trn_grid grid = trn_grid_plane(300, 100, 30);
    const trn_raster still = generated("method=fbm", grid), warped = generated("method=fbm,warp=1", grid);
    double worst = 0;
    EACH_CELL(still, x, y) {
        worst = fmax(worst, fabsf(*trn_cell(still, x, y) - *trn_cell(warped, x, y)));
    }
    CHECK_RANGE(worst, 0.1, 3);
    free_raster(still);
    free_raster(warped);
}
