/* Finishing, in order: the limiting slope, the base height, sensor noise, the sea, and voids. */
#include "finish.h"

#include "flaws.h"
#include "generator.h"
#include "lattice.h"
#include "parallel.h"
#include "recipe_parts.h"
#include "slope_limit.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>

double trn_sea_level(const trn_recipe *recipe) {
    const trn_generator *generator = recipe->operation->algorithm->generator;
    if (!generator)
        return NAN;
    const trn_finish *finish = &recipe->finish;
    return (float)(isnan(finish->sea_level) && generator->has_sea ? finish->base_height : finish->sea_level);
}

bool trn_has_voids(const trn_recipe *recipe) {
    return recipe->finish.voids > 0;
}

enum { STRIP_ROWS = 16 };

typedef struct {
    const trn_job *job;
    trn_raster out;
    trn_tiling strips;
    uint64_t seed;
} touching;

static void level_strip(void *data, int64_t index, int worker) {
    (void)worker;
    const touching *self = data;
    const trn_finish *finish = &self->job->recipe->finish;
    const trn_raster strip = trn_part(self->out, trn_piece(&self->strips, index));
    if (finish->sensor_noise > 0)
        trn_add_sensor_noise(self->job, self->seed, finish->sensor_noise, strip);
    const float base = (float)finish->base_height,
                sea = isnan(finish->sea_level) ? -INFINITY : (float)finish->sea_level;
    for (ptrdiff_t y = 0; y < strip.window.height; y++) {
        float *row = strip.cells + y * strip.stride;
        for (int x = 0; x < strip.window.width; x++)
            row[x] = TRN_MAX(row[x] + base, sea);
    }
}

static void void_strip(void *data, int64_t index, int worker) {
    (void)worker;
    const touching *self = data;
    const trn_finish *finish = &self->job->recipe->finish;
    trn_cut_voids(self->job, self->seed, finish->voids, finish->void_size,
                  trn_part(self->out, trn_piece(&self->strips, index)));
}

static void touch(const trn_job *job, trn_raster out, trn_task *task, double nanoseconds, trn_context *context) {
    const uint64_t *seed = trn_recipe_value(job->recipe, "seed");
    touching self = {job, out, trn_cut(out.window, out.window.width, STRIP_ROWS), seed ? *seed : 0};
    trn_parallel_for(trn_threads_for(context, (double)trn_cell_count(out.window) * nanoseconds), self.strips.count,
                     task, &self);
}

static trn_status make_surface(const trn_job *job, trn_raster out, trn_context *context) {
    const trn_finish *finish = &job->recipe->finish;
    TRN_TRY(finish->max_slope < 90 ? trn_make_gentle(job, finish->max_slope, out, context)
                                   : trn_make_heights(job, out, context));
    touch(job, out, level_strip, finish->sensor_noise > 0 ? 20 : 0.2, context);
    return TRN_OK;
}

/* Flooding a cell's mean gives less than the mean of its flooded ground, so a coast averages four points. */
static trn_status average_quarters(const trn_job *job, trn_raster out, trn_raster quarter, trn_context *context) {
    trn_job points = *job;
    points.averaged = job->recipe->operation->algorithm->generator->has_sea; /* its points lean towards valleys */
    for (int i = 0; i < 4; i++) {
        points.grid = trn_grid_shifted(&job->grid, i % 2 ? 0.25 : -0.25, i / 2 ? 0.25 : -0.25);
        TRN_TRY(make_surface(&points, quarter, context));
        for (ptrdiff_t y = 0; y < out.window.height; y++) {
            float *sums = out.cells + y * out.stride;
            const float *values = quarter.cells + y * quarter.stride;
            for (int x = 0; x < out.window.width; x++) /* a running mean, which keeps open sea at its exact level */
                sums[x] = i == 0 ? values[x] : sums[x] + (values[x] - sums[x]) / (float)(i + 1);
        }
    }
    return TRN_OK;
}

trn_status trn_make_finished(const trn_job *job, trn_raster out, trn_context *context) {
    const trn_finish *finish = &job->recipe->finish;
    trn_status status;
    if (job->averaged && !isnan(finish->sea_level)) {
        float *quarter = malloc((size_t)trn_cell_count(out.window) * sizeof *quarter);
        status =
            quarter ? average_quarters(job, out, trn_packed(quarter, out.window), context) : trn_out_of_memory(context);
        free(quarter);
    } else {
        status = make_surface(job, out, context);
    }
    if (status == TRN_OK && finish->voids > 0)
        touch(job, out, void_strip, 15, context);
    return status;
}
