/* Stream power against the analytic solutions of its equation, and on ground that has tripped other tools. */
#include "fixtures.h"

#include <stdarg.h>
#include <stdio.h>

enum { MASK = 1, HARDNESS, RAINFALL, UPLIFT, INPUTS };

static trn_raster evolved(trn_grid grid, const trn_raster *inputs, trn_report *report, const char *format, ...) {
    char text[300] = "method=stream-power,";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
    about("%s", text);
    trn_context context = {0};
    trn_recipe *recipe = recipe_of("erode", text);
    trn_job job = {recipe, grid, .outputs = {{new_raster(trn_whole(&grid))}}};
    for (int i = 0; i < INPUTS; i++)
        job.inputs[i].raster = inputs[i];
    CHECK(trn_run(&job, report, &context) == TRN_OK);
    trn_recipe_free(recipe);
    return job.outputs[0].raster;
}

#define ONLY(dem) ((const trn_raster[INPUTS]){dem})

static trn_raster uniform(int width, int height, float value) {
    const trn_raster raster = new_raster((trn_window){0, 0, width, height});
    EACH_CELL(raster, x, y) {
        *trn_cell(raster, x, y) = value;
    }
    return raster;
}

/* The worst relative error of S = ((1 + G) U / (K A^m))^(1/n), with slopes and areas taken from the result. */
static double steady_error(trn_raster dem, double cell, double uplift_over_k, double m, double n, double g) {
    const trn_raster area =
        processed("flow", "sea-level=-1000", trn_grid_plane(dem.window.width, dem.window.height, cell), dem, NULL);
    double worst = 0;
    for (int y = 1; y < dem.window.height - 1; y++)
        for (int x = 1; x < dem.window.width - 1; x++) {
            double slope = 0;
            for (int k = 0; k < 9; k++)
                slope = fmax(slope, (*trn_cell(dem, x, y) - *trn_cell(dem, x + k % 3 - 1, y + k / 3 - 1)) /
                                        (k % 2 ? cell : cell * sqrt(2)));
            const double a = *trn_cell(area, x, y);
            worst = fmax(worst, fabs(slope / pow(uplift_over_k * (1 + g) / pow(a, m), 1 / n) - 1));
        }
    free_raster(area);
    return worst;
}

static const struct {
    double k, m, n, g;
} laws[] = {{2e-5, 0.45, 1, 0}, {1e-6, 0.9, 2, 0}, {1e-4, 0.3, 0.6, 0}, {2e-5, 0.5, 1, 1}, {1e-5, 0.6, 1.5, 0.5}};

TEST(the_direct_solve_has_the_steady_slopes) {
    const trn_raster flat = uniform(280, 60, 0);
    for (int i = 0; i < TRN_COUNT(laws); i++) {
        trn_report report = {0};
        const trn_raster range = evolved(trn_grid_plane(280, 60, 100), ONLY(flat), &report,
                                         "steady=yes,water=erode,sea-level=-1000,roughness=1,edges=fixed,uplift-rate="
                                         "1e-3,erodibility=%g,area-exponent=%g,slope-exponent=%g,deposition=%g",
                                         laws[i].k, laws[i].m, laws[i].n, laws[i].g);
        CHECK_RANGE(steady_error(range, 100, 1e-3 / laws[i].k, laws[i].m, laws[i].n, laws[i].g), 0, 0.001);
        CHECK_NEAR(figure(&report, "rerouted_cells"), 0, 0);
        trn_report_clear(&report);
        free_raster(range);
    }
    free_raster(flat);
}

TEST(years_of_uplift_reach_the_steady_slopes) {
    const trn_raster flat = uniform(270, 24, 0);
    for (int i = 0; i < TRN_COUNT(laws); i++) {
        const trn_raster range = evolved(trn_grid_plane(270, 24, 100), ONLY(flat), NULL,
                                         "years=2e7,steps=300,diffusivity=0,water=erode,roughness=1,uplift-rate=1e-3,"
                                         "erodibility=%g,area-exponent=%g,slope-exponent=%g,deposition=%g",
                                         laws[i].k, laws[i].m, laws[i].n, laws[i].g);
        CHECK_RANGE(steady_error(range, 100, 1e-3 / laws[i].k, laws[i].m, laws[i].n, laws[i].g), 0, 0.01);
        free_raster(range);
    }
    free_raster(flat);
}

/* In one channel A = dx (L - x), and dx/dt = K A^m gives (L - x)^(1/2) = (L - x0)^(1/2) - K dx^(1/2) t / 2. */
TEST(a_knickpoint_travels_at_k_times_area_to_the_m) {
    const trn_raster channel = uniform(1000, 1, 0);
    EACH_CELL(channel, x, y) {
        *trn_cell(channel, x, y) = 1 + (float)x / 1000 + (x >= 100 ? 100.0F : 0);
    }
    const trn_raster after = evolved(trn_grid_plane(1000, 1, 10), ONLY(channel), NULL,
                                     "years=2e5,steps=1000,erodibility=1e-4,area-exponent=0.5,diffusivity=0");
    int x = 0;
    while (*trn_cell(after, x, 0) < 51.5)
        x++;
    const double travelled = 9000 - pow(sqrt(9000) - 1e-4 * sqrt(10) * 2e5 / 2, 2);
    CHECK_NEAR((x - 100) * 10 / travelled, 1, 0.01);
    free_raster(channel), free_raster(after);
}

TEST(creep_decays_a_sinusoid_as_the_heat_equation_does) {
    const trn_raster waves = uniform(301, 101, 0);
    trn_grid grid = trn_grid_plane(301, 101, 10);
    grid.transform[5] = -20;
    EACH_CELL(waves, x, y) {
        *trn_cell(waves, x, y) = (float)(2000 + 10 * sin(M_PI * x / 100) * sin(M_PI * y / 25));
    }
    const trn_raster after =
        evolved(grid, ONLY(waves), NULL, "years=2e5,steps=100,erodibility=0,diffusivity=0.1,edges=fixed,water=erode");
    const double decay = exp(-0.1 * (pow(M_PI / 1000, 2) + pow(M_PI / 500, 2)) * 2e5);
    double worst = 0;
    EACH_CELL(waves, x, y) {
        worst = fmax(worst, fabs(*trn_cell(after, x, y) - 2000 - decay * (*trn_cell(waves, x, y) - 2000)));
    }
    CHECK_RANGE(worst / (10 * decay), 0, 0.01);
    free_raster(waves), free_raster(after);
}

/* Every cell of one implicit step must satisfy h = h0 - K dt A^m S(h)^n, whatever block it is in. */
TEST(one_long_step_solves_the_implicit_equation_for_any_n) {
    const trn_raster channel = uniform(700, 1, 0);
    EACH_CELL(channel, x, y) {
        *trn_cell(channel, x, y) = (float)(1 + x * x / 500.0);
    }
    const double exponents[] = {0.2, 0.7, 1, 1.3, 3, 5};
    for (int i = 0; i < TRN_COUNT(exponents); i++) {
        const trn_raster after = evolved(
            trn_grid_plane(700, 1, 10), ONLY(channel), NULL,
            "years=1e4,steps=1,erodibility=2e-5,area-exponent=0.5,slope-exponent=%g,diffusivity=0", exponents[i]);
        double worst = 0;
        for (int x = 1; x < 700; x++) {
            const double base = after.cells[x - 1], gain = 0.2 * sqrt(100.0 * (700 - x));
            double low = base, high = channel.cells[x];
            for (int halving = 0; halving < 50; halving++) {
                const double h = (low + high) / 2;
                *(h + gain * pow((h - base) / 10, exponents[i]) > channel.cells[x] ? &high : &low) = h;
            }
            worst = fmax(worst, fabs(after.cells[x] - low));
        }
        CHECK_RANGE(worst, 0, 1e-3);
        free_raster(after);
    }
    free_raster(channel);
}

TEST(a_lake_bed_is_not_cut_until_its_sill_is_and_silts_up_with_deposition) {
    const trn_raster walled = uniform(300, 3, 900);
    for (int x = 0; x < 299; x++)
        *trn_cell(walled, x, 1) = (float)(x >= 100 && x < 150 ? 20 + x / 100.0 : 1 + x);
    for (int g = 0; g < 2; g++) {
        const trn_raster after =
            evolved(trn_grid_plane(300, 3, 100), ONLY(walled), NULL,
                    "years=1e4,erodibility=1e-5,diffusivity=0,edges=open,water=erode,deposition=%d", g);
        CHECK(*trn_cell(after, 99, 1) < *trn_cell(walled, 99, 1) || g);
        CHECK(g ? *trn_cell(after, 140, 1) > *trn_cell(walled, 140, 1) + 1
                : *trn_cell(after, 140, 1) == *trn_cell(walled, 140, 1));
        free_raster(after);
    }
    free_raster(walled);
}

TEST(rasters_of_hardness_rain_and_uplift_act_as_the_rates_that_they_scale) {
    const trn_grid grid = trn_grid_plane(120, 90, 10);
    const trn_raster dem = sample_dem(120, 90), hardness = uniform(120, 90, 0.75F), rain = uniform(120, 90, 4),
                     uplift = uniform(120, 90, 1e-4F);
    const char *common = "steps=1,years=5e3,area-exponent=0.5";
    const trn_raster mapped = evolved(grid, (const trn_raster[INPUTS]){dem, [HARDNESS] = hardness, rain, uplift}, NULL,
                                      "%s,erodibility=2e-5,diffusivity=0.004", common);
    const trn_raster plain =
        evolved(grid, ONLY(dem), NULL, "%s,erodibility=1e-5,diffusivity=0.001,uplift-rate=1e-4", common);
    double apart = 0, moved = 0;
    EACH_CELL(dem, x, y) {
        apart = fmax(apart, fabsf(*trn_cell(mapped, x, y) - *trn_cell(plain, x, y)));
        moved = fmax(moved, fabsf(*trn_cell(mapped, x, y) - *trn_cell(dem, x, y)));
    }
    CHECK(moved > 1);
    CHECK_RANGE(apart, 0, 1e-3);
    free_raster(dem), free_raster(hardness), free_raster(rain), free_raster(uplift), free_raster(mapped),
        free_raster(plain);
}

TEST(under_uplift_the_sea_and_the_mask_stay_lakes_stay_level_and_a_void_leaves_no_pit) {
    const trn_raster dem = sample_dem(120, 90), mask = uniform(120, 90, 0), uplift = uniform(120, 90, 0);
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = x >= 100 ? 0 : *trn_cell(dem, x, y) + 300;
        *trn_cell(mask, x, y) = (float)(x == 70 && y < 50);
        *trn_cell(uplift, x, y) = 1e-3F + 1e-6F * (float)x;
    }
    const trn_raster after =
        evolved(trn_grid_plane(120, 90, 10), (const trn_raster[INPUTS]){dem, mask, [UPLIFT] = uplift}, NULL,
                "years=1e5,erodibility=1e-6,deposition=0.5");
    int wrong = 0;
    EACH_CELL(dem, x, y) {
        const float before = *trn_cell(dem, x, y), now = *trn_cell(after, x, y);
        wrong += x >= 100 || *trn_cell(mask, x, y) ? now != before : now <= 0;
        wrong += hypot(x - 30, y - 30) < 4 && now != *trn_cell(after, 30, 30);
        wrong += hypot(x - 12, y - 15) < 7 && now < before + 50;
    }
    CHECK_RANGE(wrong, 0, 0);
    CHECK_NEAR(*trn_cell(after, 30, 30), 370 + 103, 1);
    free_raster(dem), free_raster(mask), free_raster(uplift), free_raster(after);
}

TEST(the_coast_stays_put_however_long_rivers_work) {
    const trn_raster dem = generated("method=fbm,wavelength=600,relief=100", trn_grid_plane(150, 120, 10));
    for (int floor = 0; floor < 2; floor++) {
        EACH_CELL(dem, x, y) {
            *trn_cell(dem, x, y) = x < 20 ? (float)(floor * (x - 30)) : fabsf(*trn_cell(dem, x, y)) + 1;
        }
        const trn_raster after =
            evolved(trn_grid_plane(150, 120, 10), ONLY(dem), NULL, "years=1e7,steps=30%s", floor ? ",sea-level=0" : "");
        int wrong = 0;
        EACH_CELL(dem, x, y) {
            wrong += x < 20 ? *trn_cell(after, x, y) != *trn_cell(dem, x, y) : !(*trn_cell(after, x, y) > 0);
        }
        CHECK_RANGE(wrong, 0, 0);
        CHECK_RANGE(*trn_cell(after, 21, 60), 0, 1);
        free_raster(after);
    }
    free_raster(dem);
}

TEST(a_flat_stays_flat_and_a_cone_erodes_evenly_without_spikes) {
    const trn_raster dem = uniform(201, 201, 50);
    const trn_raster flat = evolved(trn_grid_plane(201, 201, 10), ONLY(dem), NULL, "water=erode");
    CHECK(same_bits(dem, flat));
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)(800 - 5 * hypot(x - 100, y - 100));
    }
    for (int strength = 1; strength <= 100; strength *= 100) {
        const trn_raster after =
            evolved(trn_grid_plane(201, 201, 10), ONLY(dem), NULL, "steps=20,years=%d", 100000 * strength);
        double cut[4] = {0}, highest = 0, lowest = INFINITY;
        EACH_CELL(dem, x, y) {
            cut[(x > 100) + 2 * (y > 100)] += x == 100 || y == 100 ? 0 : *trn_cell(dem, x, y) - *trn_cell(after, x, y);
            highest = fmax(highest, *trn_cell(after, x, y));
            lowest = fmin(lowest, *trn_cell(after, x, y));
        }
        for (int i = 1; i < 4; i++)
            CHECK_NEAR(cut[i] / cut[0], 1, 0.02);
        CHECK(highest < 800 && lowest == dem.cells[0]);
        free_raster(after);
    }
    free_raster(dem), free_raster(flat);
}

TEST(the_same_settings_erode_the_same_volume_at_10_20_and_40_m) {
    const char *const settings[] = {"years=1e5", "erodibility=2e-5,diffusivity=0.005,flow-width=20"};
    for (int i = 0; i < TRN_COUNT(settings); i++) {
        double least = INFINITY, most = 0;
        for (int cell = 10; cell <= 40; cell *= 2) {
            const trn_grid grid = trn_grid_plane(5120 / cell, 5120 / cell, cell);
            const trn_raster dem = generated("method=fbm,seed=2,wavelength=2500,relief=600,octaves=5", grid);
            trn_report report = {0};
            free_raster(evolved(grid, ONLY(dem), &report, "%s", settings[i]));
            least = fmin(least, figure(&report, "eroded_m3"));
            most = fmax(most, figure(&report, "eroded_m3"));
            trn_report_clear(&report);
            free_raster(dem);
        }
        CHECK_RANGE(most / least, 1, 1.15);
    }
}

TEST(it_runs_in_40_bytes_a_cell_with_every_input_and_refuses_less_before_reading) {
    enum { SIDE = 2000 };
    const trn_raster dem = generated("method=fbm", trn_grid_plane(SIDE, SIDE, 30)), field = uniform(SIDE, SIDE, 0.5F);
    trn_recipe *recipe =
        recipe_of("erode", "method=stream-power,steps=1,years=1,deposition=0.1,erodibility=0,diffusivity=1e-9");
    const trn_job job = {recipe, trn_grid_plane(SIDE, SIDE, 30),
                         .inputs = {{dem}, [HARDNESS] = {field}, {field}, {field}},
                         .outputs = {{new_raster(dem.window)}}};
    trn_context enough = {.memory_budget = (size_t)40 * SIDE * SIDE},
                short_of_it = {.memory_budget = (size_t)30 * SIDE * SIDE};
    CHECK(trn_run(&job, NULL, &short_of_it) == TRN_NO_MEMORY && strstr(short_of_it.message, "MiB"));
    CHECK(trn_run(&job, NULL, &enough) == TRN_OK);
    about("%s", enough.message);
    CHECK(!enough.message[0]);
    trn_recipe_free(recipe);
    free_raster(dem), free_raster(field), free_raster(job.outputs[0].raster);
}
