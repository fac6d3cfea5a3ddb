/* Flow against following each cell's water by hand, and against surfaces whose drainage is known. */
#include "fixtures.h"
#include "hash.h"

static const int step_x[] = {1, 1, 0, -1, -1, -1, 0, 1}, step_y[] = {0, 1, 1, 1, 0, -1, -1, -1};

typedef struct {
    trn_raster area, direction, basin;
    trn_report report;
} maps;

static maps flow_of(const char *text, trn_grid grid, trn_raster dem, trn_raster weights) {
    trn_context context = {0};
    trn_recipe *recipe = recipe_of("flow", text);
    maps made = {new_raster(dem.window), new_raster(dem.window), new_raster(dem.window)};
    const trn_job job = {recipe, grid, .inputs = {{dem}, {weights}},
                         .outputs = {{made.area}, {made.direction}, {made.basin}}};
    CHECK(trn_run(&job, &made.report, &context) == TRN_OK);
    trn_recipe_free(recipe);
    return made;
}

static void free_maps(maps *made) {
    free_raster(made->area), free_raster(made->direction), free_raster(made->basin);
    trn_report_clear(&made->report);
}

static int32_t label_at(trn_raster labels, int x, int y) {
    int32_t label;
    memcpy(&label, trn_cell(labels, x, y), sizeof label);
    return label;
}

/* Moves to the receiver, if there is one. */
static bool step_down(trn_raster direction, int *x, int *y) {
    const unsigned code = (unsigned)*trn_cell(direction, *x, *y);
    *x += code ? step_x[__builtin_ctz(code)] : 0;
    *y += code ? step_y[__builtin_ctz(code)] : 0;
    return code;
}

/* Whole metres make flats, and the hills hold lakes that span blocks. */
static trn_raster terraced(int width, int height) {
    const trn_raster dem = generated("method=fbm,seed=5,wavelength=2500,relief=60", trn_grid_plane(width, height, 10));
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = hypot(x - 256, y - 100) < 9 ? NAN : floorf(*trn_cell(dem, x, y)) + 500;
    }
    return dem;
}

TEST(areas_and_basins_are_those_of_following_each_cell_to_its_outlet) {
    const trn_grid grid = trn_grid_plane(600, 513, 10);
    const trn_raster dem = terraced(600, 513), filled = processed("drain", "", grid, dem, NULL);
    const trn_raster weights = new_raster(dem.window), counts = new_raster(dem.window);
    EACH_CELL(dem, x, y) {
        *trn_cell(weights, x, y) = (float)((x + y) % 3);
    }
    maps made = flow_of("", grid, dem, weights);
    int uphill = 0, lost = 0, mislabelled = 0, wrong = 0, outlets = 0;
    EACH_CELL(dem, x, y) {
        if (isnan(*trn_cell(dem, x, y)))
            continue;
        int u = x, v = y, steps = 0;
        float level = INFINITY;
        do {
            *trn_cell(counts, u, v) += *trn_cell(weights, x, y);
            uphill += !(*trn_cell(filled, u, v) <= level);
            level = *trn_cell(filled, u, v);
        } while (step_down(made.direction, &u, &v) && ++steps < 100000);
        lost += u % 599 != 0 && v % 512 != 0 && hypot(u - 256, v - 100) > 10.5;
        mislabelled += label_at(made.basin, x, y) != label_at(made.basin, u, v) || label_at(made.basin, x, y) < 1;
        outlets += steps == 0;
    }
    bool *seen = calloc((size_t)outlets + 1, 1);
    EACH_CELL(dem, x, y) {
        wrong += !isnan(*trn_cell(dem, x, y)) && *trn_cell(made.area, x, y) != 100 * *trn_cell(counts, x, y);
        const int32_t label = label_at(made.basin, x, y);
        if (*trn_cell(made.direction, x, y) == 0 && CHECK(label <= outlets && !seen[label]))
            seen[label] = true;
    }
    CHECK(uphill == 0 && lost == 0 && mislabelled == 0 && wrong == 0);
    CHECK_NEAR(figure(&made.report, "basins"), outlets, 0);
    free(seen), free_maps(&made);
    free_raster(dem), free_raster(filled), free_raster(weights), free_raster(counts);
}

TEST(the_steepest_way_is_judged_on_the_ground) {
    const trn_raster dem = new_raster((trn_window){0, 0, 9, 9});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)(100 - x - 2 * y);
    }
    const struct {
        double across, down;
        float code;
    } cases[] = {{10, 10, 2}, {10, 100, 1}, {100, 10, 4}};
    for (int i = 0; i < TRN_COUNT(cases); i++) {
        trn_grid grid = trn_grid_plane(9, 9, cases[i].across);
        grid.transform[5] = -cases[i].down;
        maps made = flow_of("", grid, dem, (trn_raster){0});
        CHECK_NEAR(*trn_cell(made.direction, 4, 4), cases[i].code, 0);
        free_maps(&made);
    }
    free_raster(dem);
}

TEST(a_river_keeps_to_its_winding_bed_behind_a_dam) {
    const trn_raster dem = new_raster((trn_window){0, 0, 600, 81});
    EACH_CELL(dem, x, y) {
        const double bed = 40 + 20 * sin(x / 30.0);
        *trn_cell(dem, x, y) = (float)(x == 5                    ? 130
                                       : y % 80 == 0 || x == 599 ? 200
                                                                 : 100 + x / 100.0 + fmin(fabs(y - bed) * 4, 20));
    }
    *trn_cell(dem, 5, 43) = 128;
    maps made = flow_of("", trn_grid_plane(600, 81, 10), dem, (trn_raster){0});
    int x = 590, y = 55;
    double strayed = 0;
    while (step_down(made.direction, &x, &y))
        strayed = fmax(strayed, x > 10 && x < 580 ? fabs(y - 40 - 20 * sin(x / 30.0)) : 0);
    CHECK(x == 0);
    CHECK_RANGE(strayed, 0, 2.5);
    free_maps(&made), free_raster(dem);
}

/* On a cone the area above a unit of contour is half the radius. */
TEST(multiple_directions_spread_evenly_over_a_cone_and_lose_no_water) {
    const trn_raster dem = new_raster((trn_window){0, 0, 301, 301});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)(1000 - 2 * hypot(x - 150, y - 150));
    }
    maps made = flow_of("method=mfd", trn_grid_plane(301, 301, 10), dem, (trn_raster){0});
    double least = INFINITY, most = 0, left = 0;
    EACH_CELL(dem, x, y) {
        const double radius = hypot(x - 150, y - 150), area = *trn_cell(made.area, x, y) / 100;
        least = radius > 30 && radius < 140 ? fmin(least, area / radius) : least;
        most = radius > 30 && radius < 140 ? fmax(most, area / radius) : most;
        left += *trn_cell(made.direction, x, y) == 0 ? area : 0;
    }
    CHECK_RANGE(least, 0.45, 0.65);
    CHECK_RANGE(most / least, 1, 1.15);
    CHECK_NEAR(left / (301 * 301), 1, 1e-6);
    free_maps(&made), free_raster(dem);
}

TEST(multiple_directions_lose_no_water_in_lakes_and_flats) {
    const trn_raster dem = terraced(400, 300);
    maps made = flow_of("method=mfd", trn_grid_plane(400, 300, 10), dem, (trn_raster){0});
    double left = 0, fell = 0;
    EACH_CELL(dem, x, y) {
        left += *trn_cell(made.direction, x, y) == 0 ? *trn_cell(made.area, x, y) : 0;
        fell += isnan(*trn_cell(dem, x, y)) ? 0 : 100;
    }
    CHECK_NEAR(left / fell, 1, 1e-6);
    free_maps(&made), free_raster(dem);
}

TEST(rivers_end_at_the_sea) {
    const trn_raster dem = new_raster((trn_window){0, 0, 300, 5});
    for (int sea_floor = 0; sea_floor < 2; sea_floor++) {
        EACH_CELL(dem, x, y) {
            *trn_cell(dem, x, y) = (float)(sea_floor ? x - 255.5 : fmax(x - 255, 0));
        }
        maps made = flow_of(sea_floor ? "sea-level=0" : "", trn_grid_plane(300, 5, 1), dem, (trn_raster){0});
        CHECK(*trn_cell(made.area, 256, 2) == 44 && *trn_cell(made.area, 254, 2) == 1);
        CHECK(label_at(made.basin, 255, 2) == 0 && label_at(made.basin, 299, 2) == 3);
        CHECK_NEAR(figure(&made.report, "sea_cells"), 256 * 5, 0);
        free_maps(&made);
    }
    free_raster(dem);
}
