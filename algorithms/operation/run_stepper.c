/* Halo reach: takes tiles through their steps, pass by pass (see passes.h). */
#include "huge_pages.h"
#include "parallel.h"
#include "passes.h"
#include "port.h"
#include "runner.h"
#include "sweeps.h"
#include "window.h"

#include <stdlib.h>

typedef struct {
    const trn_stepper *stepper;
    trn_schedule schedule;
    trn_passes passes;
    trn_window reached; /* every cell that the job's window depends on */
    uint32_t *memory;
    trn_tile tile;
    trn_channel inputs[TRN_MAX_PORTS], outputs[TRN_MAX_PORTS];
    trn_raster input_views[TRN_MAX_PORTS], output_views[TRN_MAX_PORTS];
    trn_tiling bands;           /* of the piece being started or finished */
    double done, share_of_step; /* progress, and what one step of this tile adds to it */
    trn_context *context;
} run;

/* A trip through scratch storage takes about as long as this many steps. */
static double spill_steps(const run *self) {
    return self->stepper->sweeper ? 24 : 1;
}

/* So do starting and finishing a tile, with their reading and writing. */
static double edge_steps(const run *self) {
    return 3 * spill_steps(self);
}

static trn_status advance_progress(run *self, double steps) {
    self->done += steps * self->share_of_step;
    return trn_progress(self->context, TRN_MIN(self->done, 1));
}

/* Points the planes at `held`, and clears them to their border and starting values. */
static void hold(run *self, trn_window held, bool fresh_memory) {
    trn_tile *tile = &self->tile;
    const size_t cells = trn_plane_cells(held.width, held.height);
    tile->held = held;
    tile->stride = trn_plane_stride(held.width);
    for (int plane = 0; plane < self->schedule.planes; plane++)
        tile->planes[plane] = self->memory + (size_t)plane * cells + TRN_TILE_BORDER * (tile->stride + 1);
    for (size_t i = 0; i < cells; i++)
        self->memory[i] = self->schedule.outside;
    if (!fresh_memory)
        memset(self->memory + cells, 0, (size_t)(self->schedule.planes - 1) * cells * sizeof *self->memory);
}

static void start_band(void *data, int64_t index, int worker) {
    (void)worker;
    const run *self = data;
    self->stepper->start(&self->tile, trn_piece(&self->bands, index), self->input_views);
}

static void finish_band(void *data, int64_t index, int worker) {
    (void)worker;
    const run *self = data;
    self->stepper->finish(&self->tile, trn_piece(&self->bands, index), self->input_views, self->output_views);
}

/* Streams `cells` in from the inputs, and when finishing, out to the outputs. */
static trn_status stream(run *self, trn_window cells, bool finishing) {
    trn_context *context = self->context;
    const trn_window whole = trn_whole(&self->tile.job->grid);
    const trn_tiling pieces = trn_cut(cells, TRN_PIECE_WIDTH, TRN_PIECE_HEIGHT);
    for (int64_t i = 0; i < pieces.count; i++) {
        const trn_window piece = trn_piece(&pieces, i);
        const trn_window read = trn_around(piece, finishing ? 0 : self->schedule.start_halo, whole);
        for (int port = 0; port < TRN_MAX_PORTS; port++) {
            TRN_TRY(trn_channel_read(&self->inputs[port], read, &self->input_views[port], context));
            if (finishing)
                TRN_TRY(trn_channel_view(&self->outputs[port], piece, &self->output_views[port], context));
        }
        self->bands = trn_cut(piece, piece.width, 32);
        trn_parallel_for(trn_threads_for(context, 2.0 * (double)trn_cell_count(piece)), self->bands.count,
                         finishing ? finish_band : start_band, self);
        for (int port = 0; finishing && port < TRN_MAX_PORTS; port++)
            TRN_TRY(trn_channel_write(&self->outputs[port], self->output_views[port], context));
        TRN_TRY(advance_progress(self, edge_steps(self) / (double)pieces.count));
    }
    return TRN_OK;
}

/* Scratch storage holds two copies of the kept planes; a pass reads one and writes the other. */
static trn_status spill(const run *self, trn_window cells, int64_t copy, bool writing) {
    const trn_scratch *scratch = &self->tile.job->scratch;
    const trn_window reached = self->reached;
    for (int plane = 0; plane < self->schedule.kept_planes; plane++)
        for (int y = cells.y; y < cells.y + cells.height; y++) {
            const int64_t row = (copy % 2 * self->schedule.kept_planes + plane) * reached.height + (y - reached.y);
            const uint64_t offset = 4 * (uint64_t)(row * reached.width + (cells.x - reached.x));
            TRN_TRY(scratch->transfer(scratch->data, writing, offset, trn_state(&self->tile, plane, cells.x, y),
                                      4 * (size_t)cells.width, self->context));
        }
    return TRN_OK;
}

/* What of a tile is still exact with this many steps to go. */
static trn_window exact_part(const run *self, trn_window cells, int64_t steps_left) {
    return trn_around(cells, steps_left * self->schedule.step_halo, self->tile.held);
}

static trn_status take_steps(run *self, trn_window cells, trn_window owned, int64_t first, int64_t end) {
    for (int64_t step = first; step < end; step++) {
        TRN_TRY(self->stepper->step(&self->tile, step, exact_part(self, cells, end - 1 - step), owned, self->context));
        TRN_TRY(advance_progress(self, 1));
    }
    return TRN_OK;
}

static trn_status take_sweeps(run *self, trn_window cells, trn_window owned, int64_t first, int64_t end) {
    const size_t plane_cells = trn_plane_cells(self->tile.held.width, self->tile.held.height);
    uint32_t *spare = self->tile.planes[0] + (size_t)self->schedule.planes * plane_cells;
    trn_sweeps *sweeps;
    trn_status status = trn_sweeps_open(self->stepper->sweeper, &self->schedule, &self->tile, spare, plane_cells,
                                        &sweeps, self->context);
    for (int64_t step = first; step < end && status == TRN_OK;) {
        const int count = (int)TRN_MIN(end - step, trn_sweeps_depth(&self->schedule));
        trn_sweeps_advance(sweeps, step, count, exact_part(self, cells, end - step - count), owned);
        status = advance_progress(self, count);
        step += count;
    }
    trn_sweeps_close(sweeps);
    return status;
}

/* Takes one tile from step `first` to step `end`. */
static trn_status run_tile(run *self, trn_window cells, int64_t pass, int64_t first, int64_t end) {
    const int halo = self->schedule.step_halo;
    const trn_window owned = trn_overlap(cells, self->tile.job->window);
    hold(self, trn_around(cells, (end - first) * halo, self->reached), self->tile.held.width == 0);
    TRN_TRY(pass == 0 ? stream(self, self->tile.held, false) : spill(self, self->tile.held, pass, false));
    TRN_TRY((self->stepper->sweeper ? take_sweeps : take_steps)(self, cells, owned, first, end));
    return end == self->schedule.steps ? stream(self, cells, true) : spill(self, cells, pass + 1, true);
}

static trn_status run_passes(run *self) {
    const int64_t steps = self->schedule.steps;
    for (int64_t pass = 0, first = 0; pass == 0 || first < steps; pass++, first += self->passes.steps_per_pass) {
        const int64_t end = TRN_MIN(first + self->passes.steps_per_pass, steps);
        const trn_window needed =
            trn_around(self->tile.job->window, (steps - end) * self->schedule.step_halo, self->reached);
        const trn_tiling tiles = trn_cut(needed, self->passes.tile_width, self->passes.tile_height);
        for (int64_t i = 0; i < tiles.count; i++) {
            const trn_window cells = trn_piece(&tiles, i);
            self->share_of_step =
                (double)trn_cell_count(cells) / (double)trn_cell_count(needed) / ((double)steps + 2 * edge_steps(self));
            TRN_TRY(run_tile(self, cells, pass, first, end));
        }
    }
    return TRN_OK;
}

trn_status trn_run_stepper(const trn_job *job, const trn_stepper *stepper, const void *settings, trn_report *report,
                           trn_context *context) {
    _Atomic int64_t tallies[TRN_TALLIES] = {0};
    run self = {.stepper = stepper, .tile = {job, settings, .tallies = tallies}, .context = context};
    TRN_TRY(stepper->schedule(job, settings, &self.schedule, context));
    trn_costs costs = {self.schedule.planes, 0, spill_steps(&self)};
    if (stepper->sweeper) {
        costs.planes += trn_spare_planes(stepper->sweeper, &self.schedule);
        costs.other_bytes = trn_sweeps_bytes(context);
    }
    TRN_TRY(trn_plan_passes(job, &self.schedule, costs, &self.passes, context));
    self.reached = trn_around(job->window, self.schedule.steps * self.schedule.step_halo, trn_whole(&job->grid));
    const size_t cells = trn_plane_cells(self.passes.held_width, self.passes.held_height) * (size_t)costs.planes;
    self.memory = calloc(cells, sizeof *self.memory);
    if (!self.memory)
        return trn_out_of_memory(context);
    trn_ask_for_huge_pages(self.memory, cells * sizeof *self.memory);
    for (int port = 0; port < TRN_MAX_PORTS; port++) {
        self.inputs[port].port = &job->inputs[port];
        self.outputs[port].port = &job->outputs[port];
    }
    const trn_status status = run_passes(&self);
    for (int port = 0; port < TRN_MAX_PORTS; port++) {
        trn_channel_close(&self.inputs[port]);
        trn_channel_close(&self.outputs[port]);
    }
    free(self.memory);
    TRN_TRY(status);
    int64_t totals[TRN_TALLIES];
    for (int i = 0; i < TRN_TALLIES; i++)
        totals[i] = tallies[i];
    return stepper->conclude(job, settings, totals, report, context);
}
