/* blend and merge, on surfaces whose results are known. */
#include "fixtures.h"

enum { SIDE = 201, MIDDLE = 100 };

static trn_raster joined(const char *verb, const char *text, trn_raster first, trn_raster second, trn_report *report) {
    trn_context context = {0};
    trn_recipe *recipe = recipe_of(verb, text);
    const trn_raster result = new_raster(first.window);
    const trn_job job = {recipe, trn_grid_plane(first.window.width, first.window.height, 10),
                         .inputs = {{first}, {second}}, .outputs = {{result}}};
    CHECK(trn_run(&job, report, &context) == TRN_OK);
    trn_recipe_free(recipe);
    return result;
}

static double radius(int x, int y) {
    return hypot(x - MIDDLE, y - MIDDLE);
}

static double hill(int x, int y) {
    return 50 * exp(-radius(x, y) * radius(x, y) / 200);
}

static trn_raster surface(double (*height)(int x, int y)) {
    const trn_raster made = new_raster((trn_window){0, 0, SIDE, SIDE});
    EACH_CELL(made, x, y) {
        *trn_cell(made, x, y) = (float)height(x, y);
    }
    return made;
}

static double slope(int x, int y) {
    return 100 + 0.25 * x - 0.125 * y;
}

static double hill_on_a_plateau(int x, int y) {
    return radius(x, y) < 70 ? 3000 + hill(x, y) : NAN;
}

static double error_from_hill(const char *text, double times) {
    const trn_raster base = surface(slope), patch = surface(hill_on_a_plateau);
    const trn_raster result = joined("blend", text, base, patch, NULL);
    double worst = 0;
    EACH_CELL(result, x, y) {
        worst = fmax(worst, fabs(*trn_cell(result, x, y) - slope(x, y) - times * hill(x, y)));
        CHECK(radius(x, y) < 70 || *trn_cell(result, x, y) == *trn_cell(base, x, y));
    }
    free_raster(base);
    free_raster(patch);
    free_raster(result);
    return worst;
}

/* A plane is harmonic, so the membrane is that plane. Replacing differs only by the slope of the cells at the rim. */
TEST(a_hill_pasted_on_a_slope_is_their_sum) {
    CHECK_RANGE(error_from_hill("mode=add", 1), 0, 0.002);
    CHECK_RANGE(error_from_hill("mode=add,strength=-2", -2), 0, 0.004);
    CHECK_RANGE(error_from_hill("mode=replace", 1), 0, 0.3);
}

static double other_hill(int x, int y) {
    return hill(x - 35, y);
}

static double far_hill(int x, int y) {
    return radius(x, y) < 90 ? hill(x + 35, y) : NAN;
}

TEST(replacing_removes_the_relief_of_the_base_and_mixing_keeps_both) {
    const trn_raster base = surface(other_hill), patch = surface(far_hill);
    const char *const modes[] = {"mode=replace", "mode=mixed"};
    for (int mixed = 0; mixed < 2; mixed++) {
        const trn_raster result = joined("blend", modes[mixed], base, patch, NULL);
        CHECK_RANGE(*trn_cell(result, MIDDLE - 35, MIDDLE), 49.5, 50.5);
        CHECK_RANGE(*trn_cell(result, MIDDLE + 35, MIDDLE), mixed * 50 - 0.5, mixed * 50 + 0.5);
        free_raster(result);
    }
    free_raster(base);
    free_raster(patch);
}

static double level(int x, int y) {
    (void)x, (void)y;
    return 0;
}

static double waves(int x, int y) {
    (void)y;
    return cos((x + 0.5) * 2 * M_PI / (SIDE / 10.0));
}

/* The response of (laplacian - k^2) u = laplacian(patch) is 1 / (1 + (wavelength / limit)^2). */
TEST(forms_at_the_longest_wavelength_are_halved) {
    const trn_raster base = surface(level), patch = surface(waves);
    const trn_raster result = joined("blend", "mode=add,max-wavelength=201", base, patch, NULL);
    CHECK_RANGE(*trn_cell(result, MIDDLE, MIDDLE) / waves(MIDDLE, MIDDLE), 0.49, 0.51);
    free_raster(base);
    free_raster(patch);
    free_raster(result);
}

static double cone(int x, int y) {
    return radius(x, y) < 90 ? -2 * radius(x, y) : NAN;
}

/* The slope is the cone's times a smoothstep, whose mean is a half: the top is 15 of the 90 cells lower. */
TEST(feathering_eases_the_slope_in_from_the_rim) {
    const trn_raster base = surface(level), patch = surface(cone);
    const trn_raster result = joined("blend", "feather=300", base, patch, NULL);
    CHECK_RANGE(*trn_cell(result, MIDDLE, MIDDLE), 2 * 75 - 2, 2 * 75 + 2);
    CHECK_RANGE(fabsf(*trn_cell(result, MIDDLE + 87, MIDDLE)), 0, 0.3);
    free_raster(base);
    free_raster(patch);
    free_raster(result);
}

/* Each distance takes another number of levels and of blocks. */
TEST(a_straight_step_becomes_a_smooth_ramp_that_ends_within_the_distance) {
    const trn_window cells = {0, 0, 900, 300};
    const trn_raster coarse = new_raster(cells), fine = new_raster(cells);
    EACH_CELL(fine, x, y) {
        *trn_cell(fine, x, y) = x < 50 ? 10 : NAN;
    }
    const char *const texts[] = {"offset=0,distance=150", "offset=0,distance=600", "offset=0,distance=8000"};
    const int widths[] = {15, 60, 800};
    for (int i = 0; i < 3; i++) {
        about("%s", texts[i]);
        const trn_raster result = joined("merge", texts[i], coarse, fine, NULL);
        double steepest = 0, sideways = 0, beyond = 0;
        EACH_CELL(result, x, y) {
            const double height = *trn_cell(result, x, y);
            steepest = fmax(steepest, x ? fabs(height - *trn_cell(result, x - 1, y)) : 0);
            sideways = fmax(sideways, fabs(height - *trn_cell(result, x, 0)));
            beyond = fmax(beyond, x >= 49 + widths[i] ? fabs(height) : 0);
        }
        CHECK_RANGE(steepest, 10.0 / widths[i], 2 * 10.0 / widths[i]);
        CHECK_RANGE(sideways, 0, 0.002);
        CHECK_RANGE(beyond, 0, 0);
        free_raster(result);
    }
    free_raster(coarse);
    free_raster(fine);
}

static double valley(int x, int y) {
    return 100 - 0.1 * x + 0.5 * abs(y - MIDDLE);
}

/* A ditch 3 m deep, which the coarse DEM does not show, runs off the east edge of the fine one. */
static double ditch(int x, int y) {
    return x < 80 ? valley(x, y) - 3 * (y == MIDDLE) : NAN;
}

static double deepest_pond(const char *text) {
    const trn_raster coarse = surface(valley), fine = surface(ditch),
                     result = joined("merge", text, coarse, fine, NULL);
    trn_report report = {0};
    free_raster(processed("drain", "method=fill", trn_grid_plane(SIDE, SIDE, 10), result, &report));
    const double depth = figure(&report, "deepest_fill_m");
    trn_report_clear(&report);
    free_raster(coarse);
    free_raster(fine);
    free_raster(result);
    return depth;
}

TEST(a_ditch_that_leaves_the_fine_dem_is_not_dammed) {
    CHECK_RANGE(deepest_pond("keep-ponds=yes"), 1, 3);
    CHECK_RANGE(deepest_pond(""), 0, 0);
}

static double crater(int x, int y) {
    return valley(x, y) - hill(x, y);
}

static double half_crater(int x, int y) {
    return x < MIDDLE ? crater(x, y) + 0.1 * (y % 2) : NAN;
}

TEST(a_crater_that_both_dems_have_is_not_drained) {
    const trn_raster coarse = surface(crater), fine = surface(half_crater);
    const trn_raster result = joined("merge", "", coarse, fine, NULL);
    double worst = 0;
    EACH_CELL(result, x, y) {
        worst = fmax(worst, fabs(*trn_cell(result, x, y) - crater(x, y)));
    }
    CHECK_RANGE(worst, 0, 0.3);
    free_raster(coarse);
    free_raster(fine);
    free_raster(result);
}
