/* Rain erosion against its rule, followed one drop at a time. */
#include "landforms.h"

#include <stdio.h>

enum { SIDE = 60, CELL = 10 };

/* Lowers each node of the steepest descent from x, y by 0.1, but not past the last one. Returns its length. */
static int drop(trn_raster dem, int x, int y) {
    float *path[SIDE * SIDE];
    int length = 0;
    for (bool moved = true; moved;) {
        path[length++] = trn_cell(dem, x, y);
        double steepest = 0;
        const int from_x = x, from_y = y;
        for (int n = 0; n < 9 && from_x % (SIDE - 1) && from_y % (SIDE - 1); n++) {
            const int dx = n % 3 - 1, dy = n / 3 - 1;
            const double slope =
                (*path[length - 1] - *trn_cell(dem, from_x + dx, from_y + dy)) / fmax(hypot(dx, dy), 1);
            if (slope > steepest)
                steepest = slope, x = from_x + dx, y = from_y + dy;
        }
        moved = steepest > 0;
    }
    for (int i = 0; i + 1 < length; i++)
        *path[i] = fmaxf(*path[i] - 0.1F, *path[length - 1]);
    return length;
}

TEST(each_period_is_one_drop_down_the_steepest_descent) {
    const trn_raster dem =
        generated("method=fbm,wavelength=300,relief=200,octaves=3", trn_grid_plane(SIDE, SIDE, CELL));
    trn_raster before = eroded_by("rain", "periods=0", job_on(dem, CELL), NULL);
    int nodes = 0;
    for (int periods = 1; periods <= 32; periods++) {
        char keys[40];
        snprintf(keys, sizeof keys, "periods=%d", periods);
        const trn_raster after = eroded_by("rain", keys, job_on(dem, CELL), NULL);
        int top_x = 0, top_y = 0; /* where it fell: the highest node that changed */
        float top = -INFINITY;
        EACH_CELL(dem, x, y) {
            if (*trn_cell(after, x, y) != *trn_cell(before, x, y) && *trn_cell(before, x, y) > top)
                top = *trn_cell(before, x, y), top_x = x, top_y = y;
        }
        nodes += drop(before, top_x, top_y);
        CHECK_RANGE(lowering(before, after, dem.window) + lowering(after, before, dem.window), 0, 1e-3);
        free_raster(before);
        before = after;
    }
    CHECK(nodes > 200);
    free_raster(dem);
    free_raster(before);
}

static double ramp(double x, double y) {
    return 1000 - x + 0 * y;
}

/* A node in column x is passed by the drops that fall on the x inner nodes at and above it. */
TEST(a_ramp_is_lowered_in_proportion_to_the_ground_above) {
    const trn_raster dem = shaped(ramp, 200, CELL), flow = new_raster(dem.window);
    trn_job job = job_on(dem, CELL);
    job.outputs[3].raster = flow;
    const trn_raster result = eroded_by("rain", "periods=80000,depth=0.01", job, NULL);
    for (int column = 50; column < 199; column += 49) {
        const trn_window inner = {column, 1, 1, 198};
        double area = 0;
        EACH_CELL(trn_part(flow, inner), x, y) {
            area += *trn_cell(flow, x, y);
        }
        CHECK_NEAR(lowering(dem, result, inner) / (198 * column * 2 * 0.01), 1, 0.02);
        CHECK_NEAR(area / (198.0 * column * CELL * CELL), 1, 0.02);
    }
    free_raster(dem);
    free_raster(flow);
    free_raster(result);
}

TEST(a_downpour_deepens_no_basin_and_raises_nothing) {
    const trn_raster dem = shaped(bowl, 97, CELL), result = eroded_by("rain", "strength=100", job_on(dem, CELL), NULL);
    float lowest = INFINITY;
    EACH_CELL(result, x, y) {
        lowest = fminf(lowest, *trn_cell(result, x, y));
    }
    CHECK_NEAR(lowest, 100, 1e-4);
    CHECK(lowering(result, dem, dem.window) == 0 && lowering(dem, result, dem.window) > 1000);
    free_raster(dem);
    free_raster(result);
}
