#include "multigrid_poisson.h"

#include "spans.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double trn_poisson_bytes(double cells, double free_cells) {
    return cells + trn_system_bytes(TRN_CROSS, cells, TRN_MIN(cells, 1.25 * free_cells));
}

/* The flux to the neighbours at one point of the cross. */
static inline void add_side(const trn_poisson *self, int x, int y, int point, trn_lanes *restrict weights,
                            double *restrict right_side) {
    const int dx = trn_point_x[point], dy = trn_point_y[point];
    if (y + dy < 0 || y + dy >= self->height)
        return;
    const trn_spacing here = self->spacing[y], there = self->spacing[y + dy];
    const double conductance = dx ? here.y / here.x : (here.x + there.x) / (here.y + there.y);
    const ptrdiff_t at = (ptrdiff_t)y * self->width + x, step = (ptrdiff_t)dy * self->width + dx;
    const int first = x + dx < 0, end = TRN_MIN(self->width - x - (dx > 0), TRN_CHUNK);
    if (end - first == TRN_CHUNK)
        for (int lane = 0; lane < TRN_CHUNK; lane++)
            weights[point][lane] = self->roles[at + step + lane] != TRN_CELL_ABSENT ? -conductance : 0;
    else
        for (int lane = first; lane < end; lane++)
            weights[point][lane] = self->roles[at + step + lane] != TRN_CELL_ABSENT ? -conductance : 0;
    for (int lane = 0; lane < TRN_CHUNK; lane++)
        weights[0][lane] -= weights[point][lane];
    const float *guidance = dx ? self->east : self->south;
    for (int lane = first; guidance && lane < end; lane++) {
        const float wanted = guidance[at + TRN_MIN(step, 0) + lane];
        if (weights[point][lane] != 0 && !isnan(wanted))
            right_side[lane] += (dx + dy) * weights[point][lane] * wanted;
    }
}

static void equations(const void *data, int x, int y, trn_lanes *weights, double *right_side) {
    const trn_poisson *self = data;
    const double area = self->spacing[y].x * self->spacing[y].y;
    for (int lane = 0; lane < TRN_CHUNK; lane++)
        weights[0][lane] = area * self->screening;
    for (int lane = 0; self->source && lane < TRN_MIN(self->width - x, TRN_CHUNK); lane++)
        right_side[lane] = -area * self->source[(ptrdiff_t)y * self->width + x + lane];
    for (int point = 1; point < TRN_CROSS; point++)
        add_side(self, x, y, point, weights, right_side);
}

static trn_status list_free_cells(const trn_poisson *self, trn_spans *spans, trn_context *context) {
    for (int y = 0; y < self->height; y++) {
        const uint8_t *row = self->roles + (ptrdiff_t)y * self->width, *end = row + self->width, *at = row;
        while ((at = memchr(at, TRN_CELL_FREE, (size_t)(end - at)))) {
            const uint8_t *first = at;
            while (at < end && *at == TRN_CELL_FREE)
                at++;
            TRN_TRY(trn_add_span(spans, (int)(first - row), (int)(at - row), y, context));
        }
    }
    return TRN_OK;
}

static bool touches_fixed(const trn_poisson *self, trn_span span) {
    const int left = TRN_MAX(span.x - 1, 0), right = TRN_MIN(span.end, self->width - 1);
    const uint8_t *row = self->roles + (ptrdiff_t)span.y * self->width;
    const size_t length = (size_t)(span.end - span.x);
    return row[left] == TRN_CELL_FIXED || row[right] == TRN_CELL_FIXED ||
           (span.y > 0 && memchr(row - self->width + span.x, TRN_CELL_FIXED, length)) ||
           (span.y + 1 < self->height && memchr(row + self->width + span.x, TRN_CELL_FIXED, length));
}

/* A part that touches no fixed cell has no one solution. If there is any, gives roles with its first cell fixed. */
static trn_status pin_loose_parts(const trn_poisson *self, const trn_spans *spans, uint8_t **roles,
                                  trn_context *context) {
    const uint32_t held = UINT32_MAX;
    trn_label_spans(spans, 0);
    for (size_t i = 0; i < spans->count; i++) {
        const uint32_t part = spans->items[i].part;
        if (spans->items[part].part != held && touches_fixed(self, spans->items[i]))
            spans->items[part].part = held;
    }
    for (size_t i = 0; i < spans->count; i++) {
        if (spans->items[i].part != i)
            continue;
        if (!*roles) {
            const size_t cells = (size_t)self->width * (size_t)self->height;
            *roles = malloc(cells);
            if (!*roles)
                return trn_out_of_memory(context);
            memcpy(*roles, self->roles, cells);
        }
        (*roles)[(ptrdiff_t)spans->items[i].y * self->width + spans->items[i].x] = TRN_CELL_FIXED;
    }
    return TRN_OK;
}

trn_status trn_solve_poisson(const trn_poisson *problem, int *iterations, trn_context *context) {
    trn_spans spans = {0};
    uint8_t *pinned = NULL;
    trn_status status = problem->screening > 0 ? TRN_OK : list_free_cells(problem, &spans, context);
    if (status == TRN_OK)
        status = pin_loose_parts(problem, &spans, &pinned, context);
    free(spans.items);
    const trn_spacing middle = problem->spacing[problem->height / 2];
    const trn_system system = {problem->width,
                               problem->height,
                               TRN_CROSS,
                               pinned ? pinned : problem->roles,
                               problem->values,
                               equations,
                               problem,
                               .aspect = middle.x / middle.y,
                               .tolerance = problem->tolerance > 0 ? problem->tolerance : 1e-8,
                               .progress_from = problem->progress_from,
                               .progress_to = problem->progress_to};
    if (status == TRN_OK)
        status = trn_solve_system(&system, iterations, context);
    free(pinned);
    return status;
}
