/* time_poisson WIDTH HEIGHT THREADS < ROLES: solves for a unit source and prints the seconds and the iterations.
 * ROLES is a byte for each cell. */
#include "parallel.h"
#include "solvers/multigrid_poisson.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    trn_poisson problem;
    trn_context context;
    int iterations;
} trial;

static trn_status solve(void *data) {
    trial *self = data;
    return trn_solve_poisson(&self->problem, &self->iterations, &self->context);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    const int width = atoi(argv[1]), height = atoi(argv[2]);
    const size_t cells = (size_t)width * (size_t)height;
    uint8_t *roles = malloc(cells);
    double *values = malloc(2 * cells * sizeof *values);
    trn_spacing *spacing = malloc((size_t)height * sizeof *spacing);
    if (!roles || !values || !spacing || fread(roles, 1, cells, stdin) != cells)
        abort();
    for (size_t i = 0; i < 2 * cells; i++)
        values[i] = i < cells ? 0 : -1;
    for (int y = 0; y < height; y++)
        spacing[y] = (trn_spacing){1, 1};
    trial self = {{width, height, spacing, roles, values, .source = values + cells}, {.threads = atoi(argv[3])}};
    struct timespec start, end;
    timespec_get(&start, TIME_UTC);
    const trn_status status = trn_with_team(solve, &self);
    timespec_get(&end, TIME_UTC);
    printf("%.6f %d\n", (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec),
           self.iterations);
    free(roles);
    free(values);
    free(spacing);
    return status != TRN_OK;
}
