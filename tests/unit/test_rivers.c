/* rivers: that it drains on any grid, and that the cache is bounded and invisible. */
#include "fixtures.h"
#include "hash.h"

#include <stdio.h>

static const char *const presets[] = {"varied", "alpine", "hills", "plateau", "plains", "islands"};

/* Land cells with no strictly lower neighbour: pits and flats. */
static int undrained(trn_raster dem) {
    int count = 0;
    EACH_CELL(trn_part(dem, (trn_window){1, 1, dem.window.width - 2, dem.window.height - 2}), x, y) {
        bool drains = *trn_cell(dem, x, y) <= 0;
        for (int near = 0; near < 9; near++)
            drains |= *trn_cell(dem, x + near % 3 - 1, y + near / 3 - 1) < *trn_cell(dem, x, y);
        count += !drains || !(fabsf(*trn_cell(dem, x, y)) < 30000);
    }
    return count;
}

static double draw(uint64_t *state) {
    return trn_unit_interval(*state = trn_hash(*state, 0));
}

/* Plain, oblong, rotated, geographic and Mercator in turn, with cells from 0.25 m to 8 km. */
static trn_grid random_grid(int kind, uint64_t *state) {
    const double cell = 0.25 * pow(2, 15 * draw(state)), turn = 6.28 * draw(state), reach = cell * 1e9;
    trn_grid grid = trn_grid_plane(110, 100, cell);
    double *t = grid.transform;
    t[0] = (draw(state) - 0.5) * reach;
    t[3] = (draw(state) - 0.5) * reach;
    if (kind == 1)
        t[5] *= 0.3 + 2 * draw(state);
    if (kind == 2)
        memcpy(t, (double[]){t[0], cell * cos(turn), cell * sin(turn), t[3], cell * sin(turn), -cell * cos(turn)},
               sizeof grid.transform);
    if (kind == 3)
        grid = (trn_grid){110,
                          100,
                          {turn * 50, cell / 111e3, 0, draw(state) * 140 - 60, 0, -cell / 111e3},
                          TRN_GROUND_GEOGRAPHIC,
                          M_PI / 180,
                          6378137,
                          0.0818};
    if (kind == 4)
        grid = (trn_grid){
            110,     100,   {turn * 3e6, cell, 0, draw(state) * 3e7 - 1.5e7, 0, -cell}, TRN_GROUND_MERCATOR, 1,
            6378137, 0.0818};
    return grid;
}

TEST(all_land_drains_on_any_grid_anywhere) {
    uint64_t state = 1;
    for (int i = 0; i < 30; i++) {
        char text[100];
        snprintf(text, sizeof text, "method=rivers,seed=%d,preset=%s,landmass=700000", i, presets[i % 6]);
        const trn_grid grid = random_grid(i % 5, &state);
        about("%s on grid %d with cells of %g", text, i % 5, grid.transform[1]);
        const trn_raster dem = generated(text, grid);
        CHECK_RANGE(undrained(dem), 0, 0);
        free_raster(dem);
    }
}

TEST(all_land_drains_at_the_ends_of_every_setting) {
    static const char *const ends[] = {
        "relief=10,land=1,mountains=0,floodplains=1,ruggedness=0,valley-spacing=3000,landmass=2e6",
        "relief=10000,land=1,mountains=1,floodplains=0,ruggedness=1,valley-spacing=50",
        "relief=10000,land=0.9,plateaus=1,landmass=5000"};
    for (int i = 0; i < 2 * TRN_COUNT(ends); i++) {
        about("%s, case %d", ends[i / 2], i);
        const trn_raster dem = generated(ends[i / 2], trn_grid_plane(200, 200, i % 2 ? 0.5 : 120));
        CHECK_RANGE(undrained(dem), 0, 0);
        free_raster(dem);
    }
}

static trn_raster read_window(const trn_recipe *recipe, trn_grid grid, trn_window window) {
    trn_context context = {0};
    const trn_raster cells = new_raster(window);
    CHECK(trn_run(&(trn_job){recipe, grid, window, .outputs = {{cells}}}, NULL, &context) == TRN_OK);
    return cells;
}

TEST(neither_the_order_of_reads_nor_the_size_of_the_cache_changes_a_bit) {
    const size_t usual = trn_cache_inspect().limit, limits[] = {0, 2 << 20, usual};
    trn_recipe *recipe = recipe_of("generate", "method=rivers,seed=7");
    const trn_grid grid = trn_grid_plane(700, 600, 30);
    const trn_raster whole = read_window(recipe, grid, trn_whole(&grid));
    const trn_tiling pieces = trn_cut(trn_whole(&grid), 291, 263);
    for (int i = 0; i < TRN_COUNT(limits); i++) {
        empty_cache();
        trn_cache_set_limit(limits[i]);
        for (int64_t turn = 0; turn < pieces.count; turn += 1 + (limits[i] == 0)) {
            const trn_raster part = read_window(recipe, grid, trn_piece(&pieces, (turn * 4 + i) % pieces.count));
            CHECK(same_bits(whole, part));
            CHECK(trn_cache_inspect().bytes <= limits[i]);
            free_raster(part);
        }
    }
    free_raster(whole);
    trn_recipe_free(recipe);
}

TEST(a_reader_of_single_rows_makes_no_tile_twice) {
    trn_recipe *recipe = recipe_of("generate", "method=rivers,seed=8");
    const trn_grid grid = trn_grid_plane(4300, 700, 30);
    empty_cache();
    const int64_t before = trn_cache_inspect().tiles_made;
    for (int y = 0; y < grid.height; y++)
        free_raster(read_window(recipe, grid, (trn_window){0, y, grid.width, 1}));
    const trn_cache_state after = trn_cache_inspect();
    CHECK_RANGE((double)(after.tiles_made - before - after.tiles), 0, 0);
    trn_recipe_free(recipe);
}

TEST(a_preset_fills_only_what_was_left_at_auto) {
    trn_recipe *recipe = recipe_of("generate", "preset=ALPINE,land=0.4,relief=auto");
    char *text = trn_recipe_text(recipe);
    CHECK(strstr(text, "method=rivers") && strstr(text, "relief=5500,land=0.4,"));
    free(text);
    trn_recipe_free(recipe);
}
