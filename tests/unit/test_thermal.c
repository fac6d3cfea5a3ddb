/* Thermal erosion against the shapes that theory gives. */
#include "landforms.h"

enum { CELL = 10 };

static const double tan_30 = 0.57735026919;

static double steep_cone(double x, double y) {
    return 100 + fmax(1.5 * (400 - hypot(x, y)), 0);
}

/* Its volume is kept, so r^3 * slope is. */
TEST(a_steep_cone_spreads_into_the_round_cone_of_the_talus_angle_and_its_own_volume) {
    trn_report report = {0};
    const trn_raster dem = shaped(steep_cone, 141, CELL);
    const trn_raster result = eroded_by("thermal", "talus-angle=30,water=erode", job_on(dem, CELL), &report);
    const double radius = 400 * cbrt(1.5 / tan_30);
    double worst = 0;
    EACH_CELL(dem, x, y) {
        const double expected = 100 + fmax(tan_30 * (radius - CELL * hypot(x - 70, y - 70)), 0);
        worst = fmax(worst, fabs(*trn_cell(result, x, y) - expected));
    }
    CHECK_RANGE(worst / (tan_30 * radius), 0, 0.01);
    CHECK(figure(&report, "exported_quanta") == 0);
    CHECK(figure(&report, "eroded_quanta") == figure(&report, "deposited_quanta"));
    trn_report_clear(&report);
    free_raster(dem);
    free_raster(result);
}

TEST(an_island_sheds_into_the_sea_and_keeps_its_coast) {
    trn_report report = {0};
    const trn_raster dem = shaped(steep_cone, 101, CELL),
                     result = eroded_by("thermal", "talus-angle=30", job_on(dem, CELL), &report);
    int wrong = 0;
    EACH_CELL(dem, x, y) {
        wrong += *trn_cell(dem, x, y) == 100 ? *trn_cell(result, x, y) != 100 : *trn_cell(result, x, y) <= 100;
    }
    CHECK(wrong == 0 && figure(&report, "exported_quanta") > 0);
    CHECK_NEAR(*trn_cell(result, 50, 50) - 100, 400 * tan_30, 5);
    trn_report_clear(&report);
    free_raster(dem);
    free_raster(result);
}

static double step(double x, double y) {
    return (x > 0 ? 300 : 0) + 0 * y;
}

TEST(a_cliff_becomes_a_ramp_that_hardness_steepens) {
    const trn_raster dem = shaped(step, 100, CELL), hardness = new_raster(dem.window);
    for (int hard = 0; hard < 2; hard++) {
        trn_job job = job_on(dem, CELL);
        job.inputs[2].raster = hardness;
        EACH_CELL(hardness, x, y) {
            *trn_cell(hardness, x, y) = 0.5F * (float)hard;
        }
        const trn_raster result = eroded_by("thermal", "talus-angle=30,years=0,water=erode", job, NULL);
        double worst = 0;
        EACH_CELL(dem, x, y) {
            const double ramp = 150 + (x - 49.5) * CELL * tan_30 * (1 + hard);
            worst = fmax(worst, fabs(*trn_cell(result, x, y) - TRN_CLAMP(ramp, 0, 300)));
        }
        CHECK_RANGE(worst, 0, 3);
        free_raster(result);
    }
    free_raster(dem);
    free_raster(hardness);
}

static double tilted(double x, double y) {
    return 0.3 * x + 0.4 * y; /* 26.6 degrees */
}

TEST(ground_gentler_than_the_talus_keeps_its_bits) {
    const trn_raster dem = shaped(tilted, 97, CELL),
                     result = eroded_by("thermal", "talus-angle=27,years=0", job_on(dem, CELL), NULL);
    CHECK(same_bits(dem, result));
    free_raster(dem);
    free_raster(result);
}

TEST(creep_decays_a_sinusoid_as_diffusion_does_on_oblong_cells) {
    const trn_raster dem = new_raster((trn_window){0, 0, 160, 60});
    const double kx = 2 * M_PI / 400, ky = 2 * M_PI / 600, left = exp(-0.02 * (kx * kx + ky * ky) * 150000);
    trn_job job = job_on(dem, 5);
    job.grid.transform[5] = -10;
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)(10 * cos(kx * 5 * (x + 0.5)) * cos(ky * 10 * (y + 0.5)));
    }
    const trn_raster result = eroded_by("thermal", "steps=0,years=150000,diffusivity=0.02,grain=0", job, NULL);
    double worst = 0;
    EACH_CELL(dem, x, y) {
        worst = fmax(worst, fabs(*trn_cell(result, x, y) - left * *trn_cell(dem, x, y)));
    }
    CHECK_RANGE(worst / (10 * left), 0, 0.005);
    free_raster(dem);
    free_raster(result);
}

/* Blocks at rest are skipped. This slide crosses four of them. */
TEST(a_slide_wakes_the_still_blocks_that_it_runs_into) {
    const trn_raster dem = new_raster((trn_window){0, 0, 40, 1500});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = y < 100 ? 30000 : 0;
    }
    const trn_raster result =
        eroded_by("thermal", "talus-angle=30,years=0,water=erode,steps=9000", job_on(dem, CELL), NULL);
    const double foot = sqrt(2 * 30000.0 * 100 * CELL / tan_30);
    double worst = 0;
    EACH_CELL(dem, x, y) {
        worst = fmax(worst, fabs(*trn_cell(result, x, y) - fmax(tan_30 * (foot - CELL * (y + 0.5)), 0)));
    }
    CHECK_RANGE(worst / (tan_30 * foot), 0, 0.01);
    free_raster(dem);
    free_raster(result);
}
