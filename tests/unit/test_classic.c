/* The classic generators and the finishing keys, on grids that strain their buffers. tests/driver has the textbooks. */
#include "fixtures.h"

static const char *const texts[] = {
    "method=diamond-square,corner-nw=10",
    "method=diamond-square,anchor=raster,iterations=40",
    "method=midpoint,extent=1e9x0.001",
    "method=spectral,wavelength=0.001",
    "method=spectral,wavelength=1e9,exponent=0",
    "method=spectral",
    "method=spectral,form=periodic,noise=perlin,period=37x50",
    "method=accretion",
    "method=accretion,max-radius=0.001,primitive=gaussian",
    "method=accretion,max-radius=1e8,primitive=hemisphere,depth=16,max-children=2,craters=0.5",
    "method=shape,shape=hill",
    "method=shape,shape=ridges,wavelength=0.001",
    "method=mix,first=fbm,sea-level=700,sensor-noise=1,voids=0.2",
    "method=spectral,relief=1e-4,wavelength=1e-3,max-slope=60",
};

static const struct {
    trn_ground ground;
    double transform[6];
} grids[] = {
    {TRN_GROUND_PLANE, {-3000, 30, 0, 900, 0, -30}},         {TRN_GROUND_PLANE, {-1234.5, 59.9, 0, -77, 0, 59.9}},
    {TRN_GROUND_PLANE, {1000, 24, 19, 2000, 18, -25}},       {TRN_GROUND_PLANE, {1e7, 1e-6, 0, -1e7, 0, -1e-6}},
    {TRN_GROUND_PLANE, {1e15, 1e8, 0, 1e10, 0, -0.001}},     {TRN_GROUND_GEOGRAPHIC, {-180, 0.6, 0, 90, 0, -1.2}},
    {TRN_GROUND_GEOGRAPHIC, {170, 0.01, 0, 45.5, 0, -0.01}}, {TRN_GROUND_MERCATOR, {1e7, 3000, 0, -5e6, 0, -3000}},
};

static trn_raster window_of(trn_job job, trn_window window, int threads) {
    trn_context context = {.threads = threads};
    job.window = window;
    job.outputs[0].raster = new_raster(window);
    CHECK(trn_run(&job, NULL, &context) == TRN_OK);
    return job.outputs[0].raster;
}

static void check_windows(trn_job job, bool has_voids) {
    const trn_raster whole = window_of(job, trn_whole(&job.grid), 2);
    int wrong = 0;
    EACH_CELL(whole, x, y) {
        wrong += !has_voids && !isfinite(*trn_cell(whole, x, y));
    }
    CHECK_RANGE(wrong, 0, 0);
    const trn_window windows[] = {{0, 0, 1, 1}, {53, 11, 41, 23}};
    for (int i = 0; i < TRN_COUNT(windows); i++) {
        const trn_raster part = window_of(job, windows[i], 1);
        CHECK(same_bits(whole, part));
        free_raster(part);
    }
    free_raster(whole);
}

TEST(windows_and_overviews_agree_on_any_grid) {
    for (int i = 0; i < TRN_COUNT(texts) * TRN_COUNT(grids); i++) {
        const int place = i % TRN_COUNT(grids);
        about("%s on grid %d", texts[i / TRN_COUNT(grids)], place);
        trn_grid grid = {300, 150, .ground = grids[place].ground, .semi_major = 6378137, .eccentricity = 0.08};
        memcpy(grid.transform, grids[place].transform, sizeof grid.transform);
        grid.unit = grid.ground == TRN_GROUND_GEOGRAPHIC ? M_PI / 180 : 1;
        trn_recipe *recipe = recipe_of("generate", texts[i / TRN_COUNT(grids)]);
        check_windows((trn_job){recipe, grid}, trn_has_voids(recipe));
        check_windows((trn_job){recipe, trn_grid_resized(&grid, 99, 38), .averaged = true, .full = &grid},
                      trn_has_voids(recipe));
        trn_recipe_free(recipe);
    }
}

TEST(a_limiting_slope_has_the_same_bits_in_any_window) {
    const char *const limited[] = {"method=fbm,max-slope=12", "method=rivers,max-slope=25", "method=mix,max-slope=9"};
    for (int i = 0; i < TRN_COUNT(limited); i++) {
        about("%s", limited[i]);
        trn_recipe *recipe = recipe_of("generate", limited[i]);
        const trn_grid curved = {120,     90,  {6, 0.002, 0, 61, 0, -0.001}, TRN_GROUND_GEOGRAPHIC, M_PI / 180,
                                 6378137, 0.08};
        check_windows((trn_job){recipe, trn_grid_plane(120, 90, 120)}, false);
        check_windows((trn_job){recipe, curved}, false);
        const trn_job largest = {recipe, trn_grid_plane(INT32_MAX, INT32_MAX, 120)};
        const trn_raster corner = window_of(largest, (trn_window){INT32_MAX - 1, INT32_MAX - 1, 1, 1}, 1);
        CHECK(isfinite(corner.cells[0]));
        free_raster(corner);
        trn_recipe_free(recipe);
    }
}
