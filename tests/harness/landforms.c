#include "landforms.h"

#include <stdio.h>

double flat(double x, double y) {
    return 100 + 0 * (x + y);
}

double cone(double x, double y) {
    return 1000 - 0.5 * hypot(x, y);
}

double cliff(double x, double y) {
    return 100 + (x > 0 ? 300 : 0) + 0.001 * x + 0.0001 * fabs(y);
}

double bowl(double x, double y) {
    return 100 + 0.5 * fmin(hypot(x, y), 400);
}

trn_raster shaped(double (*height)(double, double), int side, double cell) {
    const trn_raster dem = new_raster((trn_window){0, 0, side, side});
    EACH_CELL(dem, x, y) {
        *trn_cell(dem, x, y) = (float)height((x + 0.5 - side / 2.0) * cell, (y + 0.5 - side / 2.0) * cell);
    }
    return dem;
}

double worst_spike(trn_raster dem) {
    double worst = 0;
    EACH_CELL(trn_part(dem, (trn_window){1, 1, dem.window.width - 2, dem.window.height - 2}), x, y) {
        double low = INFINITY, high = -INFINITY;
        for (int near = 0; near < 9; near += 1 + (near == 3)) {
            low = fmin(low, *trn_cell(dem, x + near % 3 - 1, y + near / 3 - 1));
            high = fmax(high, *trn_cell(dem, x + near % 3 - 1, y + near / 3 - 1));
        }
        worst = fmax(worst, fmax(*trn_cell(dem, x, y) - high, low - *trn_cell(dem, x, y)));
    }
    return worst;
}

trn_raster eroded_by(const char *method, const char *keys, trn_job job, trn_report *report) {
    char text[400];
    snprintf(text, sizeof text, "method=%s,%s", method, keys);
    about("%s", text);
    trn_context context = {0};
    trn_recipe *recipe = recipe_of("erode", text);
    job.recipe = recipe;
    job.outputs[0].raster = new_raster(trn_whole(&job.grid));
    if (!CHECK(trn_run(&job, report, &context) == TRN_OK))
        puts(context.message);
    trn_recipe_free(recipe);
    return job.outputs[0].raster;
}

trn_job job_on(trn_raster dem, double cell) {
    return (trn_job){.grid = trn_grid_plane(dem.window.width, dem.window.height, cell), .inputs = {{dem}}};
}

double lowering(trn_raster before, trn_raster after, trn_window window) {
    double sum = 0;
    EACH_CELL(trn_part(before, window), x, y) {
        sum += fmax((double)*trn_cell(before, x, y) - *trn_cell(after, x, y), 0);
    }
    return sum;
}
