#include "sheet.h"

#include "cpu.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { LINE = 64, HUGE_PAGE = 2 << 20, WIDEST = 1 << 22 };

/* An odd count of cache lines keeps the rows of a column in different cache sets. */
static ptrdiff_t stride_for(int width) {
    return (ptrdiff_t)((trn_divide_up(width, TRN_MAX_LANES) + 1) | 1) * TRN_MAX_LANES;
}

static size_t whole_lines(size_t bytes) {
    return (bytes + LINE - 1) / LINE * LINE;
}

/* Of `rows` and the row on either side, with a spare vector at each end. */
static size_t plane_bytes(const trn_sheet *sheet, int plane, int64_t rows) {
    return whole_lines((size_t)((rows + 2) * sheet->stride + 2 * (ptrdiff_t)LINE) *
                       (size_t)sheet->plan.cell_bytes[plane]);
}

static double held_bytes(const trn_sheet *sheet, int64_t rows, int threads) {
    double bytes = (double)sheet->plan.work_bytes * threads;
    for (int plane = 0; plane < TRN_SHEET_PLANES; plane++)
        bytes += (double)plane_bytes(sheet, plane, rows);
    return bytes;
}

static bool streams(const trn_port *port) {
    return !port->raster.cells && port->transfer;
}

static double stream_bytes(const trn_job *job) {
    const double piece = 4.0 * TRN_MIN(job->grid.width, TRN_PIECE_WIDTH) * TRN_MIN(job->grid.height, TRN_PIECE_HEIGHT);
    double bytes = 0;
    for (int port = 0; port < TRN_MAX_PORTS; port++)
        bytes += piece * (streams(&job->inputs[port]) + streams(&job->outputs[port]));
    return bytes;
}

/* Picks the rows of a band and the threads. Threads give way before the planes are sent to scratch storage. */
static trn_status fit(trn_sheet *sheet, int *rows) {
    const trn_job *job = sheet->job;
    const double budget = (double)trn_memory_budget(sheet->context),
                 fixed = sheet->plan.other_bytes + stream_bytes(job);
    *rows = job->grid.height;
    if (fixed + held_bytes(sheet, *rows, 1) > budget && sheet->plan.spills && job->scratch.transfer)
        *rows = TRN_MIN(*rows, TRN_BLOCK);
    const double needed = fixed + held_bytes(sheet, *rows, 1);
    if (needed > budget)
        return trn_fail(sheet->context, TRN_NO_MEMORY, "this run needs %.0f MiB of working memory, and has %.0f MiB",
                        ceil(needed / 0x1p20), floor(budget / 0x1p20));
    sheet->threads = trn_threads_for(sheet->context, 5.0 * (double)trn_cell_count(trn_whole(&job->grid)));
    while (fixed + held_bytes(sheet, *rows, sheet->threads) > budget)
        sheet->threads--;
    sheet->spare_bytes = budget - stream_bytes(job) - held_bytes(sheet, *rows, sheet->threads);
    return TRN_OK;
}

/* With small pages, faults take a third of the time of a fill, and each row of a block misses the TLB. */
static void ask_for_huge_pages(char *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

static trn_window held_band(const trn_sheet *sheet) {
    return trn_piece(&sheet->bands, sheet->top / sheet->bands.height);
}

static void mark_outside(void *data, int64_t index, int worker) {
    (void)worker;
    const trn_sheet *sheet = data;
    const int width = sheet->job->grid.width, height = sheet->job->grid.height;
    const trn_window band = held_band(sheet);
    const int64_t first = band.y - 1 + index * TRN_BLOCK, last = (int64_t)band.y + band.height;
    for (int plane = 0; plane < TRN_SHEET_PLANES; plane++)
        for (int64_t y = first; sheet->planes[plane] && y < first + TRN_BLOCK && y <= last; y++) {
            const size_t size = (size_t)sheet->plan.cell_bytes[plane];
            const int from = y < 0 || y == height ? 0 : width;
            memset(trn_sheet_at(sheet, plane, -1, (int)y), 0xFF, size);
            memset(trn_sheet_at(sheet, plane, from, (int)y), 0xFF, (size_t)(sheet->stride - 1 - from) * size);
        }
}

static void mark_band(trn_sheet *sheet) {
    trn_parallel_for(sheet->threads, trn_divide_up(held_band(sheet).height + (int64_t)2, TRN_BLOCK), mark_outside,
                     sheet);
}

trn_status trn_sheet_open(trn_sheet *sheet, const trn_job *job, const trn_sheet_plan *plan, trn_context *context) {
    const trn_window whole = trn_whole(&job->grid);
    *sheet = (trn_sheet){job, context, *plan, trn_cut(whole, TRN_BLOCK, TRN_BLOCK), .weight = 1};
    if (whole.width > WIDEST || whole.height > WIDEST)
        return trn_fail(context, TRN_BAD_REQUEST, "this operation takes at most %d cells a side", WIDEST);
    sheet->stride = stride_for(whole.width);
    sheet->plan.work_bytes = whole_lines(plan->work_bytes);
    int rows;
    TRN_TRY(fit(sheet, &rows));
    if (!plan->spills && sheet->stride * whole.height > INT32_MAX)
        return trn_fail(context, TRN_BAD_REQUEST, "this operation takes at most 2^31 cells");
    sheet->bands = trn_cut(whole, whole.width, rows);
    const size_t bytes = (size_t)held_bytes(sheet, rows, sheet->threads);
    sheet->memory = aligned_alloc(LINE, bytes);
    if (!sheet->memory)
        return trn_out_of_memory(context);
    ask_for_huge_pages(sheet->memory, bytes);
    char *next = sheet->memory;
    for (int plane = 0; plane < TRN_SHEET_PLANES; next += plane_bytes(sheet, plane++, rows))
        if (plan->cell_bytes[plane])
            sheet->planes[plane] = next + (LINE + sheet->stride) * plan->cell_bytes[plane];
    sheet->work = next;
    for (int port = 0; port < TRN_MAX_PORTS; port++) {
        sheet->inputs[port].port = &job->inputs[port];
        sheet->outputs[port].port = &job->outputs[port];
    }
    mark_band(sheet);
    return TRN_OK;
}

void trn_sheet_close(trn_sheet *sheet) {
    for (int port = 0; port < TRN_MAX_PORTS; port++) {
        trn_channel_close(&sheet->inputs[port]);
        trn_channel_close(&sheet->outputs[port]);
    }
    free(sheet->memory);
    sheet->memory = NULL;
}

/* Scratch storage holds the planes one after another, each with the stride that it has in memory. */
static trn_status spill(const trn_sheet *sheet, unsigned planes, trn_window rows, bool writing) {
    const trn_scratch *scratch = &sheet->job->scratch;
    uint64_t start = 0;
    for (int plane = 0; plane < TRN_SHEET_PLANES; plane++) {
        const size_t row_bytes = (size_t)sheet->stride * (size_t)sheet->plan.cell_bytes[plane];
        if (planes & TRN_BIT(plane) && row_bytes)
            TRN_TRY(scratch->transfer(scratch->data, writing, start + (uint64_t)rows.y * row_bytes,
                                      trn_sheet_at(sheet, plane, 0, rows.y), (size_t)rows.height * row_bytes,
                                      sheet->context));
        start += (uint64_t)sheet->job->grid.height * row_bytes;
    }
    return TRN_OK;
}

trn_status trn_sheet_hold(trn_sheet *sheet, int64_t band, unsigned planes) {
    if (sheet->bands.count == 1)
        return TRN_OK;
    sheet->top = trn_piece(&sheet->bands, band).y;
    TRN_TRY(spill(sheet, planes, trn_around(held_band(sheet), 1, sheet->bands.window), false));
    mark_band(sheet);
    return TRN_OK;
}

trn_status trn_sheet_keep(trn_sheet *sheet, unsigned planes) {
    return sheet->bands.count == 1 ? TRN_OK : spill(sheet, planes, held_band(sheet), true);
}

trn_status trn_sheet_advance(trn_sheet *sheet, double share) {
    sheet->done = fmin(sheet->done + share * sheet->weight, 1);
    return trn_progress(sheet->context, sheet->done);
}

typedef struct {
    trn_task *task;
    void *data;
    int64_t count;
    int threads;
    _Atomic int64_t taken[TRN_MAX_THREADS];
} sharing;

/* A thread works through its own stretch before it helps with the others. So it meets the same cells in every pass,
 * while they are still in its cache, and seldom shares a cache line with a neighbour. */
static void take_next(void *data, int64_t unused, int worker) {
    (void)unused;
    sharing *self = data;
    for (int64_t owner = worker;; owner = (owner + 1) % self->threads) {
        const int64_t index = self->count * owner / self->threads + self->taken[owner]++;
        if (index < self->count * (owner + 1) / self->threads) {
            self->task(self->data, index, worker);
            return;
        }
    }
}

void trn_sheet_each(const trn_sheet *sheet, int64_t count, trn_task *task, void *data) {
    trn_parallel_for(sheet->threads, count, take_next, &(sharing){task, data, count, sheet->threads});
}

typedef struct {
    const trn_sheet *sheet;
    const trn_pass *pass;
    void *data;
    const int64_t *listed; /* or else those from `first` on */
    int64_t first;
    trn_raster inputs[TRN_MAX_PORTS], outputs[TRN_MAX_PORTS];
} batch;

static void visit_block(void *data, int64_t number, int worker) {
    const batch *self = data;
    const trn_sheet *sheet = self->sheet;
    const int64_t index = self->listed ? self->listed[number] : self->first + number;
    void *work = trn_sheet_work(sheet, worker);
    self->pass->visit(&(trn_block){sheet, index, trn_piece(&sheet->blocks, index), work, self->inputs, self->outputs},
                      self->data);
}

void trn_sheet_visit(const trn_sheet *sheet, const int64_t *blocks, int64_t count, const trn_pass *pass, void *data) {
    trn_sheet_each(sheet, count, visit_block, &(batch){sheet, pass, data, blocks});
}

/* `cells` covers the blocks. */
static trn_status run_batch(trn_sheet *sheet, batch *self, int64_t count, trn_window cells) {
    const trn_window wanted = trn_overlap(cells, sheet->job->window);
    for (int port = 0; port < TRN_MAX_PORTS; port++) {
        if (self->pass->inputs & TRN_BIT(port))
            TRN_TRY(trn_channel_read(&sheet->inputs[port], cells, &self->inputs[port], sheet->context));
        if (self->pass->outputs & TRN_BIT(port) && wanted.width)
            TRN_TRY(trn_channel_view(&sheet->outputs[port], wanted, &self->outputs[port], sheet->context));
    }
    trn_sheet_each(sheet, count, visit_block, self);
    for (int port = 0; port < TRN_MAX_PORTS; port++)
        if (self->outputs[port].cells)
            TRN_TRY(trn_channel_write(&sheet->outputs[port], self->outputs[port], sheet->context));
    return trn_sheet_advance(sheet, self->pass->share * (double)count / (double)sheet->blocks.count);
}

/* A stream moves one piece at a time. Otherwise batches only bound the time between reports of progress. */
static trn_tiling cut_batches(const trn_sheet *sheet, const trn_pass *pass) {
    const trn_window band = held_band(sheet);
    for (int port = 0; port < TRN_MAX_PORTS; port++)
        if ((pass->inputs & TRN_BIT(port) && streams(&sheet->job->inputs[port])) ||
            (pass->outputs & TRN_BIT(port) && streams(&sheet->job->outputs[port])))
            return trn_cut(band, TRN_PIECE_WIDTH, TRN_BLOCK);
    return trn_cut(band, band.width,
                   TRN_BLOCK * (int)trn_divide_up(32 * (int64_t)sheet->threads, sheet->blocks.columns));
}

trn_status trn_sheet_pass(trn_sheet *sheet, const trn_pass *pass, void *data) {
    for (int64_t band = 0, first = 0; band < sheet->bands.count; band++) {
        TRN_TRY(trn_sheet_hold(sheet, band, pass->reads));
        const trn_tiling batches = cut_batches(sheet, pass);
        for (int64_t i = 0; i < batches.count; i++) {
            const trn_window cells = trn_piece(&batches, i);
            const int64_t count = trn_cut(cells, TRN_BLOCK, TRN_BLOCK).count;
            TRN_TRY(run_batch(sheet, &(batch){sheet, pass, data, .first = first}, count, cells));
            first += count;
        }
        TRN_TRY(trn_sheet_keep(sheet, pass->writes));
    }
    return TRN_OK;
}

void trn_block_output(const trn_block *block, int port, int row, const void *values) {
    const trn_window cells = block->cells;
    const trn_window wanted =
        trn_overlap((trn_window){cells.x, cells.y + row, cells.width, 1}, block->outputs[port].window);
    if (wanted.width)
        memcpy(trn_cell(block->outputs[port], wanted.x, wanted.y), (const float *)values + (wanted.x - cells.x),
               (size_t)wanted.width * sizeof(float));
}
