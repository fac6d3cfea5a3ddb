#include "chain.h"

#include "port.h"
#include "window.h"

#include <stdlib.h>

/* A part of the job's scratch storage. */
typedef struct {
    const trn_job *job;
    uint64_t offset;
} store;

static trn_status use_scratch(void *data, bool writing, uint64_t offset, void *bytes, size_t count,
                              trn_context *context) {
    const store *self = data;
    const trn_scratch *scratch = &self->job->scratch;
    return scratch->transfer(scratch->data, writing, self->offset + offset, bytes, count, context);
}

static trn_status move_piece(store *self, bool writing, trn_raster piece, trn_context *context) {
    const trn_window window = piece.window;
    for (int y = window.y; y < window.y + window.height; y++) {
        const uint64_t offset = sizeof(float) * (uint64_t)((int64_t)y * self->job->grid.width + window.x);
        TRN_TRY(use_scratch(self, writing, offset, trn_cell(piece, window.x, y), sizeof(float) * (size_t)window.width,
                            context));
    }
    return TRN_OK;
}

static trn_status read_piece(void *data, trn_raster piece, trn_context *context) {
    return move_piece(data, false, piece, context);
}

static trn_status write_piece(void *data, trn_raster piece, trn_context *context) {
    return move_piece(data, true, piece, context);
}

typedef struct {
    trn_context *context;
    double done, share;
} progress;

static bool pass_progress(double done, void *data) {
    const progress *self = data;
    return trn_progress(self->context, TRN_MIN(self->done + done * self->share, 1)) == TRN_OK;
}

/* `memory` has room for the DEMs between links, or is NULL. */
static trn_status run_links(const trn_job *job, trn_link *links, int count, float *memory, trn_context *inner,
                            progress *made) {
    const trn_window whole = trn_whole(&job->grid);
    const uint64_t bytes = memory ? 0 : sizeof(float) * (uint64_t)trn_cell_count(whole);
    store stores[3] = {{job, 0}, {job, bytes}, {job, bytes * (uint64_t)TRN_MIN(count - 1, 2)}};
    trn_job part = *job;
    if (job->scratch.transfer)
        part.scratch = (trn_scratch){use_scratch, &stores[2]};
    for (int i = 0; i < count; i++) {
        const bool last = i == count - 1;
        part.recipe = links[i].recipe;
        part.window = last ? job->window : whole;
        for (int port = 1; port < TRN_MAX_PORTS; port++) {
            const bool taken = port < trn_parameter_count(trn_recipe_operation(part.recipe)->inputs);
            part.inputs[port] = taken ? job->inputs[port] : (trn_port){0};
        }
        memcpy(part.outputs, links[i].outputs, sizeof part.outputs);
        if (!last)
            part.outputs[0] = memory ? (trn_port){trn_packed(memory + i % 2 * trn_cell_count(whole), whole)}
                                     : (trn_port){.transfer = write_piece, .data = &stores[i % 2]};
        made->share = links[i].share;
        TRN_TRY(trn_run(&part, &links[i].report, inner));
        made->done += made->share;
        part.inputs[0] = memory ? part.outputs[0] : (trn_port){.transfer = read_piece, .data = &stores[i % 2]};
    }
    return TRN_OK;
}

trn_status trn_run_chain(const trn_job *job, trn_link *links, int count, size_t reserved, trn_context *context) {
    const size_t budget = trn_memory_budget(context);
    const double between =
        (double)TRN_MIN(count - 1, 2) * sizeof(float) * (double)trn_cell_count(trn_whole(&job->grid));
    const bool held = between > 0 && (between <= (double)budget / 4 || !job->scratch.transfer);
    const double left = (double)budget - (double)reserved - (held ? between : 0);
    if (left < 1)
        return trn_refuse_budget((double)budget - left + 0x1p23, context);
    float *memory = held ? malloc((size_t)between) : NULL;
    if (held && !memory)
        return trn_out_of_memory(context);
    progress made = {context};
    trn_context inner = {context->threads, (size_t)left, pass_progress, &made};
    const trn_status status = run_links(job, links, count, memory, &inner, &made);
    free(memory);
    return status == TRN_OK ? TRN_OK : trn_fail(context, status, "%s", inner.message);
}
