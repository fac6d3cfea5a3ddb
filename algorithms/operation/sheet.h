/* Global reach: planes of working state that cover the whole grid, visited in square blocks.
 *
 * If the planes do not fit the budget they live in scratch storage, and one band of block rows is held at a time.
 * The blocks are the same either way, so neither budget nor threads can change a result. */
#ifndef TRN_SHEET_H
#define TRN_SHEET_H

#include "parallel.h"
#include "port.h"
#include "window.h"

enum { TRN_BLOCK = TRN_PIECE_HEIGHT, TRN_BLOCK_CELLS = TRN_BLOCK * TRN_BLOCK, TRN_SHEET_PLANES = 16 };

#define TRN_BIT(index) (1U << (index))

typedef struct {
    int cell_bytes[TRN_SHEET_PLANES]; /* 0 for a plane that is not used */
    size_t work_bytes;                /* for each thread */
    double other_bytes;               /* the most that the operation allocates itself at one time */
    bool spills;                      /* it can work a band at a time */
} trn_sheet_plan;

/* The cells just outside the grid have every bit set, which is NaN in a plane of floats. A row can be read
 * a vector past its end. */
typedef struct {
    const trn_job *job;
    trn_context *context;
    trn_sheet_plan plan;
    trn_tiling blocks, bands;
    ptrdiff_t stride; /* in cells, for every plane */
    int top;          /* the first row of the band that is held; the rows on either side of it are held too */
    char *planes[TRN_SHEET_PLANES];
    int threads;
    double spare_bytes; /* of the budget, for the operation to allocate */
    char *work, *memory;
    trn_channel inputs[TRN_MAX_PORTS], outputs[TRN_MAX_PORTS];
    double done, weight; /* progress, and how much of it a pass with a share of 1 adds */
} trn_sheet;

typedef struct {
    const trn_sheet *sheet;
    int64_t index;
    trn_window cells;
    void *work; /* aligned to 64 bytes */
    const trn_raster *inputs, *outputs;
} trn_block;

typedef struct {
    void (*visit)(const trn_block *block, void *data);
    unsigned reads, writes;   /* bits of planes */
    unsigned inputs, outputs; /* bits of ports */
    double share;             /* of the progress */
} trn_pass;

/* Refuses, naming the memory needed, if the plan does not fit. Close the sheet whatever this returns. */
trn_status trn_sheet_open(trn_sheet *sheet, const trn_job *job, const trn_sheet_plan *plan, trn_context *context);
void trn_sheet_close(trn_sheet *sheet);

/* Visits every block, in parallel. A block may read the cells around it in planes that the pass does not write. */
trn_status trn_sheet_pass(trn_sheet *sheet, const trn_pass *pass, void *data);

/* The parts of a pass, for work that picks its own blocks. The listed blocks lie in the band that is held. */
trn_status trn_sheet_hold(trn_sheet *sheet, int64_t band, unsigned planes);
void trn_sheet_visit(const trn_sheet *sheet, const int64_t *blocks, int64_t count, const trn_pass *pass, void *data);
trn_status trn_sheet_keep(trn_sheet *sheet, unsigned planes);

/* A parallel loop on the sheet's threads, for tasks whose numbers follow the rows or the columns. */
void trn_sheet_each(const trn_sheet *sheet, int64_t count, trn_task *task, void *data);

/* Adds to the progress, and fails if the caller cancels. */
trn_status trn_sheet_advance(trn_sheet *sheet, double share);

static inline void *trn_sheet_at(const trn_sheet *sheet, int plane, int x, int y) {
    return sheet->planes[plane] + ((y - sheet->top) * sheet->stride + x) * sheet->plan.cell_bytes[plane];
}

static inline void *trn_sheet_work(const trn_sheet *sheet, int worker) {
    return sheet->work + (size_t)worker * sheet->plan.work_bytes;
}

/* The start of a row of the block, counted from its top. */
static inline void *trn_block_row(const trn_block *block, int plane, int row) {
    return trn_sheet_at(block->sheet, plane, block->cells.x, block->cells.y + row);
}

/* The same in an input; NULL if that is absent. */
static inline const float *trn_block_input(const trn_block *block, int port, int row) {
    return block->inputs[port].cells ? trn_cell(block->inputs[port], block->cells.x, block->cells.y + row) : NULL;
}

/* Writes as much of a row of 32-bit values as the job wants to an output. */
void trn_block_output(const trn_block *block, int port, int row, const void *values);

/* For sizing arrays in a plan. */
static inline double trn_block_count(const trn_grid *grid) {
    return (double)trn_cut(trn_whole(grid), TRN_BLOCK, TRN_BLOCK).count;
}

#endif
