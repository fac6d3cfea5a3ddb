/* What every method on the bed must do: conserve, keep symmetry and scale, and heed masks, water and fields. */
#include "landforms.h"

enum { SIDE = 97, MIDDLE = SIDE / 2, CELL = 10 };
enum { MASK = 1, HARDNESS, RAINFALL };

static const char *const methods[] = {"droplet", "rain", "pipe", "thermal", "weather"};

#define EACH_METHOD(method) \
    for (const char *const *(method) = methods; (method) < methods + TRN_COUNT(methods); (method)++)

/* Each method as usual, and at a hundred times that. */
static const struct {
    const char *method, *keys;
} runs[] = {
    {"droplet", ""},
    {"droplet", "strength=100"},
    {"droplet", "capacity=100"},
    {"droplet", "steering=d8"},
    {"rain", ""},
    {"rain", "strength=100"},
    {"pipe", ""},
    {"pipe", "strength=100"},
    {"pipe", "erodibility=30"},
    {"pipe", "rain-rate=10000"},
    {"thermal", ""},
    {"thermal", "talus-angle=10"},
    {"thermal", "years=1e6,talus-angle=0.3"},
    {"weather", ""},
};

static trn_raster filled(trn_window window, float value) {
    const trn_raster field = new_raster(window);
    EACH_CELL(field, x, y) {
        *trn_cell(field, x, y) = value;
    }
    return field;
}

TEST(a_flat_stays_flat) {
    const trn_raster dem = shaped(flat, SIDE, CELL);
    for (int i = 0; i < 2 * TRN_COUNT(methods); i++) {
        const trn_raster result = eroded_by(methods[i / 2], i % 2 ? "water=erode" : "", job_on(dem, CELL), NULL);
        CHECK(same_bits(dem, result));
        free_raster(result);
    }
    free_raster(dem);
}

TEST(the_books_balance_against_the_rasters_and_no_spike_grows) {
    for (int i = 0; i < 2 * TRN_COUNT(runs); i++) {
        trn_report report = {0};
        const trn_raster dem = shaped(i % 2 ? cliff : cone, SIDE, CELL);
        const trn_raster result = eroded_by(runs[i / 2].method, runs[i / 2].keys, job_on(dem, CELL), &report);
        const double lost = lowering(dem, result, dem.window) - lowering(result, dem, dem.window);
        CHECK(figure(&report, "eroded_m3") > 0);
        CHECK(figure(&report, "eroded_m3") == figure(&report, "deposited_m3") + figure(&report, "exported_m3"));
        CHECK_NEAR(lost * CELL * CELL, figure(&report, "exported_m3"), 2); /* Float32 rounds each cell */
        /* Drops of rain cut around a summit, where none gather, and leave it standing. */
        if (strcmp(runs[i / 2].method, "rain") != 0)
            CHECK_RANGE(worst_spike(result), 0, CELL);
        CHECK(lowering(dem, result, dem.window) < INFINITY);
        trn_report_clear(&report);
        free_raster(dem);
        free_raster(result);
    }
}

TEST(a_cone_erodes_evenly) {
    const trn_raster dem = shaped(cone, SIDE, CELL);
    for (int i = 0; i < TRN_COUNT(runs); i++) {
        const trn_raster result = eroded_by(runs[i].method, runs[i].keys, job_on(dem, CELL), NULL);
        double quadrants[4], total = 0;
        for (int n = 0; n < 4; n++)
            total += quadrants[n] =
                lowering(dem, result, (trn_window){n % 2 * (MIDDLE + 1), n / 2 * (MIDDLE + 1), MIDDLE, MIDDLE});
        for (int n = 0; n < 4; n++)
            CHECK_NEAR(quadrants[n] * 4 / total, 1, 0.08);
        free_raster(result);
    }
    free_raster(dem);
}

TEST(the_defaults_erode_the_same_volume_at_10_20_and_40_m) {
    EACH_METHOD(method) {
        double least = INFINITY, most = 0;
        for (int cell = 10; cell <= 40; cell *= 2) {
            const trn_raster dem = generated("method=fbm,seed=9,wavelength=3000,relief=900,octaves=6",
                                             trn_grid_plane(4000 / cell, 4000 / cell, cell));
            const trn_raster result = eroded_by(*method, "", job_on(dem, cell), NULL);
            const double volume = lowering(dem, result, dem.window) * cell * cell;
            least = fmin(least, volume);
            most = fmax(most, volume);
            free_raster(dem);
            free_raster(result);
        }
        CHECK_RANGE(most / least, 1, 1.15);
    }
}

TEST(lakes_and_masked_ground_keep_their_bits) {
    const trn_raster dem = sample_dem(SIDE, SIDE), mask = new_raster(dem.window);
    const trn_window road = {0, 60, SIDE, 2};
    EACH_CELL(trn_part(mask, road), x, y) {
        *trn_cell(mask, x, y) = 1;
    }
    trn_job job = job_on(dem, CELL);
    job.inputs[MASK].raster = mask;
    EACH_METHOD(method) {
        const trn_raster result = eroded_by(*method, "", job, NULL);
        int moved[2] = {0};
        EACH_CELL(dem, x, y) {
            moved[hypot(x - 30, y - 30) < 6] += *trn_cell(dem, x, y) != *trn_cell(result, x, y);
        }
        CHECK(moved[1] == 0 && moved[0] > SIDE * SIDE / 3);
        CHECK(same_bits(dem, trn_part(result, road)));
        free_raster(result);
    }
    free_raster(dem);
    free_raster(mask);
}

TEST(hardness_and_drought_each_slow_erosion_and_at_the_last_stop_it) {
    const trn_raster dem = sample_dem(SIDE, SIDE);
    static const float values[2][4] = {{NAN, 0, 0.5F, 1}, {NAN, 1, 0.25F, 0}};
    EACH_METHOD(method) {
        const trn_raster usual = eroded_by(*method, "", job_on(dem, CELL), NULL);
        const bool slides = strcmp(*method, "thermal") == 0 || strcmp(*method, "weather") == 0; /* with no rain */
        for (int i = 0; i < (slides ? 4 : 8); i++) {
            trn_job job = job_on(dem, CELL);
            const trn_raster field = job.inputs[HARDNESS + i / 4].raster = filled(dem.window, values[i / 4][i % 4]);
            const trn_raster result = eroded_by(*method, "", job, NULL);
            if (i % 4 == 2)
                CHECK_RANGE(lowering(dem, result, dem.window) / lowering(dem, usual, dem.window), 0.05, 0.8);
            else
                CHECK(same_bits(i % 4 == 3 ? dem : usual, result));
            free_raster(field);
            free_raster(result);
        }
        free_raster(usual);
    }
    free_raster(dem);
}

TEST(a_field_out_of_range_is_refused_by_name) {
    const trn_raster dem = sample_dem(20, 20), rainfall = filled(dem.window, 800), result = new_raster(dem.window);
    trn_context context = {0};
    trn_job job = job_on(dem, CELL);
    trn_recipe *recipe = recipe_of("erode", "method=pipe");
    job.recipe = recipe;
    job.inputs[RAINFALL].raster = rainfall;
    job.outputs[0].raster = result;
    CHECK(trn_run(&job, NULL, &context) == TRN_BAD_INPUT && strstr(context.message, "rainfall must be from 0 to 10"));
    trn_recipe_free(recipe);
    free_raster(dem);
    free_raster(rainfall);
    free_raster(result);
}

TEST(weather_is_its_stages_run_one_after_another) {
    trn_report report = {0};
    trn_raster dem = sample_dem(SIDE, SIDE);
    const trn_raster chained = eroded_by("weather", "seed=5", job_on(dem, CELL), &report);
    int stages = 0;
    for (const trn_entry *entry = report.entries; entry < report.entries + report.count; entry++)
        if (strcmp(entry->key, "stages") == 0) {
            const trn_raster next = processed("erode", entry->text, job_on(dem, CELL).grid, dem, NULL);
            free_raster(dem);
            dem = next;
            stages++;
        }
    CHECK(stages == 3 && same_bits(dem, chained));
    trn_report_clear(&report);
    free_raster(dem);
    free_raster(chained);
}
