#include "multigrid_poisson.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>

double trn_poisson_bytes(double cells, double free_cells) {
    return 2 * cells + 120 * free_cells;
}

/* The residual at a free cell; without `driven`, minus the operator alone. */
static double imbalance(const trn_poisson *self, const double *u, ptrdiff_t at, bool driven) {
    const int x = (int)(at % self->width), y = (int)(at / self->width);
    const trn_spacing here = self->spacing[y];
    double sum = -here.x * here.y * (self->screening * u[at] + (driven && self->source ? self->source[at] : 0));
    for (int side = 0; side < 4; side++) {
        const int sign = side & 1 ? 1 : -1, nx = x + (side < 2 ? sign : 0), ny = y + (side < 2 ? 0 : sign);
        const ptrdiff_t next = (ptrdiff_t)ny * self->width + nx;
        if (nx < 0 || ny < 0 || nx >= self->width || ny >= self->height || self->roles[next] == TRN_CELL_ABSENT)
            continue;
        const trn_spacing there = self->spacing[ny];
        const float *guidance = side < 2 ? self->east : self->south;
        const double wanted = driven && guidance ? guidance[TRN_MIN(at, next)] : 0;
        sum += (side < 2 ? here.y / here.x : (here.x + there.x) / (here.y + there.y)) *
               (u[next] - u[at] - (isnan(wanted) ? 0 : sign * wanted));
    }
    return sum;
}

trn_status trn_solve_poisson(const trn_poisson *self, int *iterations, trn_context *context) {
    const ptrdiff_t cells = (ptrdiff_t)self->width * self->height;
    double *r = calloc(3 * (size_t)cells, sizeof *r), norm = 0;
    if (!r)
        return trn_out_of_memory(context);
    double *p = r + cells, *q = p + cells;
    for (ptrdiff_t i = 0; i < cells; i++) {
        p[i] = r[i] = self->roles[i] == TRN_CELL_FREE ? imbalance(self, self->values, i, true) : 0;
        norm += r[i] * r[i];
    }
    const double tolerance = self->tolerance > 0 ? self->tolerance : 1e-8, goal = norm * tolerance * tolerance;
    trn_status status = TRN_OK;
    int count = 0;
    for (; norm > goal && count < 20000 && status == TRN_OK; count++) {
        double curvature = 0, next = 0;
        for (ptrdiff_t i = 0; i < cells; i++) {
            q[i] = self->roles[i] == TRN_CELL_FREE ? -imbalance(self, p, i, false) : 0;
            curvature += p[i] * q[i];
        }
        for (ptrdiff_t i = 0; i < cells; i++) {
            self->values[i] += norm / curvature * p[i];
            r[i] -= norm / curvature * q[i];
            next += r[i] * r[i];
        }
        for (ptrdiff_t i = 0; i < cells; i++)
            p[i] = r[i] + next / norm * p[i];
        norm = next;
        status = trn_progress(context, self->progress_from);
    }
    if (iterations)
        *iterations = count;
    free(r);
    return status;
}
