/* Point reach: threads make pieces straight into the output, or into a batch that is streamed out. */
#include "parallel.h"
#include "port.h"
#include "runner.h"
#include "window.h"

#include <stdlib.h>

const trn_parameter trn_terrain_output[] = {
    {.name = "output", .type = TRN_TYPE_HEIGHTS, .required = true, .group = "Output", .help = "The terrain"},
    {0},
};

typedef struct {
    const trn_job *job;
    const trn_generator *generator;
    const void *settings;
    trn_raster view;
    trn_tiling pieces;
    char *work;
} batch;

static void make_piece(void *data, int64_t index, int worker) {
    const batch *self = data;
    self->generator->make(self->job, self->settings, trn_part(self->view, trn_piece(&self->pieces, index)),
                          self->work + (size_t)worker * self->generator->work_bytes);
}

/* Batches bound the memory of a stream, and the time between progress calls. */
static trn_tiling cut_batches(const trn_job *job, const trn_context *context) {
    const bool in_memory = job->outputs[0].raster.cells;
    if (in_memory && !context->progress)
        return trn_cut(job->window, job->window.width, job->window.height);
    /* Whole rows suit striped formats, if a quarter of the budget holds enough of them. */
    const size_t widest = trn_memory_budget(context) / 4 / (TRN_PIECE_HEIGHT * sizeof(float));
    const int width = (int)TRN_CLAMP(widest / TRN_PIECE_HEIGHT, 1, 256) * TRN_PIECE_HEIGHT;
    return trn_cut(job->window, width, in_memory ? 8 * TRN_PIECE_HEIGHT : TRN_PIECE_HEIGHT);
}

static trn_status run_batches(batch *self, trn_channel *output, int threads, trn_context *context) {
    const trn_tiling batches = cut_batches(self->job, context);
    for (int64_t i = 0; i < batches.count; i++) {
        TRN_TRY(trn_channel_view(output, trn_piece(&batches, i), &self->view, context));
        self->pieces = trn_cut(self->view.window, self->generator->width, self->generator->height);
        for (int64_t piece = 0; self->generator->fill && piece < self->pieces.count; piece++) {
            TRN_TRY(self->generator->fill(self->job, self->settings,
                                          trn_part(self->view, trn_piece(&self->pieces, piece)), context));
            TRN_TRY(trn_progress(context,
                                 ((double)i + (double)piece / (double)self->pieces.count) / (double)batches.count));
        }
        if (self->generator->make)
            trn_parallel_for(threads, self->pieces.count, make_piece, self);
        TRN_TRY(trn_channel_write(output, self->view, context));
        TRN_TRY(trn_progress(context, (double)(i + 1) / (double)batches.count));
    }
    return TRN_OK;
}

trn_status trn_run_generator(const trn_job *job, const trn_generator *generator, const void *settings,
                             trn_context *context) {
    const size_t work_bytes = TRN_MAX(generator->work_bytes, 64);
    const size_t affordable = TRN_MAX(trn_memory_budget(context) / 2 / work_bytes, 1);
    const int wanted = trn_threads_for(context, (double)trn_cell_count(job->window) * generator->nanoseconds);
    const int threads = (int)TRN_MIN((size_t)wanted, affordable);
    batch self = {job, generator, settings, .work = aligned_alloc(64, (size_t)threads * work_bytes)};
    if (!self.work)
        return trn_out_of_memory(context);
    trn_channel output = {.port = &job->outputs[0]};
    const trn_status status = run_batches(&self, &output, threads, context);
    trn_channel_close(&output);
    free(self.work);
    return status;
}
