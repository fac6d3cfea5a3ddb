#include "survey.h"

#include "parallel.h"
#include "port.h"
#include "window.h"

#include <math.h>

enum { PATCH = 256, PATCHES_ACROSS = 8, MOST_ROWS = TRN_PIECE_HEIGHT };

/* Count, mean and sum of squared deviations, merged as by Chan, Golub and LeVeque (1979). */
typedef struct {
    double count, mean, squares;
} moments;

static void merge(moments *total, moments part) {
    if (part.count == 0)
        return;
    const double count = total->count + part.count, shift = part.mean - total->mean;
    total->squares += part.squares + shift * shift * (total->count * part.count / count);
    total->mean += shift * (part.count / count);
    total->count = count;
}

typedef struct {
    moments all, land;
    double gradient, gradient_squares;
    float lowest, highest;
} summary;

static void add(summary *total, const summary *part) {
    merge(&total->all, part->all);
    merge(&total->land, part->land);
    total->gradient += part->gradient;
    total->gradient_squares += part->gradient_squares;
    total->lowest = TRN_MIN(total->lowest, part->lowest);
    total->highest = TRN_MAX(total->highest, part->highest);
}

/* From sums of the heights above `base`, and of their squares. */
static moments about(double base, double count, double sum, double squares) {
    return count == 0 ? (moments){0} : (moments){count, base + sum / count, fmax(squares - sum * sum / count, 0)};
}

typedef struct {
    const trn_grid *grid;
    trn_raster view; /* the piece, with the cells to its right and below */
    trn_window piece;
    summary rows[MOST_ROWS], total;
    int64_t cells;
    const trn_context *context;
} piece_survey;

static void survey_row(void *data, int64_t index, int worker) {
    (void)worker;
    piece_survey *self = data;
    const trn_window held = self->view.window;
    const int y = self->piece.y + (int)index;
    const float *row = trn_cell(self->view, held.x, y);
    const float *below = y + 1 < held.y + held.height ? row + self->view.stride : row;
    const trn_spacing spacing = trn_grid_spacing(self->grid, y);
    const double per_x = 1 / spacing.x, per_y = 1 / spacing.y;
    summary found = {.lowest = INFINITY, .highest = -INFINITY};
    double base = 0, count = 0, sum = 0, squares = 0, land_count = 0, land_sum = 0, land_squares = 0;
    for (int x = 0; x < self->piece.width; x++) {
        const float height = row[x];
        if (!isfinite(height))
            continue;
        base = count == 0 ? height : base;
        const double above = height - base;
        count++, sum += above, squares += above * above;
        found.lowest = TRN_MIN(found.lowest, height);
        found.highest = TRN_MAX(found.highest, height);
        const double east = (row[TRN_MIN(x + 1, held.width - 1)] - height) * per_x, south = (below[x] - height) * per_y;
        const double gradient = sqrt(east * east + south * south);
        if (gradient > 0 && gradient < INFINITY) {
            land_count++, land_sum += above, land_squares += above * above;
            found.gradient += gradient, found.gradient_squares += gradient * gradient;
        }
    }
    found.all = about(base, count, sum, squares);
    found.land = about(base, land_count, land_sum, land_squares);
    self->rows[index] = found;
}

/* One of `PATCHES_ACROSS` stretches spread evenly over `length` cells; they meet if it is short. */
static void spread(int length, int64_t index, int *start, int *size) {
    const int64_t from = length * index / PATCHES_ACROSS, to = length * (index + 1) / PATCHES_ACROSS;
    *size = (int)TRN_MIN(to - from, PATCH);
    *start = (int)(from + (to - from - *size) / 2);
}

static bool is_sampled(const trn_job *job, int64_t most_cells) {
    return trn_cell_count(trn_whole(&job->grid)) > most_cells;
}

static trn_status read_pieces(const trn_job *job, trn_channel *input, bool sampled, bool shows_progress,
                              trn_visitor *visit, void *data, trn_context *context) {
    const trn_window whole = trn_whole(&job->grid);
    const trn_tiling pieces = trn_cut(whole, TRN_PIECE_WIDTH, TRN_PIECE_HEIGHT);
    const int64_t count = sampled ? (int64_t)PATCHES_ACROSS * PATCHES_ACROSS : pieces.count;
    for (int64_t i = 0; i < count; i++) {
        trn_window piece;
        if (sampled) {
            spread(whole.width, i % PATCHES_ACROSS, &piece.x, &piece.width);
            spread(whole.height, i / PATCHES_ACROSS, &piece.y, &piece.height);
        } else {
            piece = trn_piece(&pieces, i);
        }
        if (trn_cell_count(piece) == 0)
            continue;
        const trn_window wider = {piece.x, piece.y, piece.width + 1, piece.height + 1};
        trn_raster view;
        TRN_TRY(trn_channel_read(input, trn_overlap(wider, whole), &view, context));
        visit(data, piece, view);
        TRN_TRY(trn_progress(context, shows_progress ? (double)(i + 1) / (double)count : 0));
    }
    return TRN_OK;
}

trn_status trn_visit_input(const trn_job *job, int64_t most_cells, bool shows_progress, trn_visitor *visit, void *data,
                           trn_context *context) {
    trn_channel input = {.port = &job->inputs[0]};
    const trn_status status =
        read_pieces(job, &input, is_sampled(job, most_cells), shows_progress, visit, data, context);
    trn_channel_close(&input);
    return status;
}

static void survey_piece(void *data, trn_window piece, trn_raster view) {
    piece_survey *self = data;
    self->piece = piece;
    self->view = view;
    trn_parallel_for(trn_threads_for(self->context, 2.0 * (double)trn_cell_count(piece)), piece.height, survey_row,
                     self);
    for (int row = 0; row < piece.height; row++)
        add(&self->total, &self->rows[row]);
    self->cells += trn_cell_count(piece);
}

trn_status trn_survey_input(const trn_job *job, int64_t most_cells, bool shows_progress, trn_survey *survey,
                            trn_context *context) {
    piece_survey self = {.grid = &job->grid, .context = context, .total = {.lowest = INFINITY, .highest = -INFINITY}};
    const trn_status status = trn_visit_input(job, most_cells, shows_progress, survey_piece, &self, context);
    const summary total = self.total;
    *survey = (trn_survey){.sampled = is_sampled(job, most_cells), .cells = self.cells};
    survey->valid_cells = (int64_t)total.all.count;
    if (total.all.count > 0) {
        survey->lowest = total.lowest;
        survey->highest = total.highest;
        survey->mean = total.all.mean;
        survey->deviation = sqrt(total.all.squares / total.all.count);
    }
    if (total.land.count > 0) {
        survey->land_deviation = sqrt(total.land.squares / total.land.count);
        survey->mean_gradient = total.gradient / total.land.count;
        survey->steep_gradient = total.gradient_squares / total.gradient;
    }
    return status;
}
