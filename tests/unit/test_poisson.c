#include "fixtures.h"
#include "hash.h"
#include "parallel.h"
#include "solvers/multigrid_poisson.h"

typedef struct {
    trn_poisson problem;
    trn_spacing *spacing;
    uint8_t *roles;
    double *source;
    float *east, *south;
    int cells, iterations, threads;
} setup;

static setup new_setup(int width, int height, trn_spacing cell) {
    const size_t cells = (size_t)width * (size_t)height;
    setup self = {.spacing = calloc((size_t)height, sizeof cell),
                  calloc(cells, 1),
                  calloc(cells, sizeof(double)),
                  calloc(cells, sizeof(float)),
                  calloc(cells, sizeof(float)),
                  (int)cells};
    self.problem = (trn_poisson){width,     height,     self.spacing, self.roles, calloc(cells, sizeof(double)),
                                 self.east, self.south, self.source};
    for (int y = 0; y < height; y++)
        self.spacing[y] = cell;
    return self;
}

static void free_setup(setup *self) {
    void *arrays[] = {self->spacing, self->roles, self->source, self->east, self->south, self->problem.values};
    for (int i = 0; i < TRN_COUNT(arrays); i++)
        free(arrays[i]);
}

static trn_status solve_in_team(void *data) {
    setup *self = data;
    return trn_solve_poisson(&self->problem, &self->iterations, &(trn_context){.threads = self->threads});
}

static void solve(setup *self) {
    CHECK(trn_with_team(solve_in_team, self) == TRN_OK);
}

/* Free on the high ground of a fractal, with `border` elsewhere. */
static void make_ragged(setup *self, uint8_t border) {
    const trn_grid grid = trn_grid_plane(self->problem.width, self->problem.height, 1000.0 / self->problem.width);
    const trn_raster ground = generated("method=fbm,seed=5,wavelength=300,octaves=10,persistence=0.6", grid);
    double mean = 0;
    for (int i = 0; i < self->cells; i++)
        mean += (double)ground.cells[i] / self->cells;
    for (int i = 0; i < self->cells; i++)
        self->roles[i] = ground.cells[i] > mean ? TRN_CELL_FREE : border;
    free_raster(ground);
}

static double noise(int stage, int i) {
    return trn_unit_interval(trn_hash(trn_stage_key(1, stage), i)) - 0.5;
}

/* The header's equation for one cell, as a dense row whose last entry is the right side. */
static void dense_row(const setup *self, int i, double *row) {
    const int width = self->problem.width, x = i % width, y = i / width;
    const trn_spacing cell = self->spacing[y];
    const bool unknown = self->roles[i] == TRN_CELL_FREE;
    row[i] = unknown ? cell.x * cell.y * self->problem.screening : 1;
    row[self->cells] = unknown ? -cell.x * cell.y * self->source[i] : self->problem.values[i];
    for (int side = 0; side < 4 && unknown; side++) {
        const int dx = (side == 0) - (side == 1), dy = (side == 2) - (side == 3), j = i + dy * width + dx;
        if (x + dx < 0 || x + dx >= width || j < 0 || j >= self->cells || self->roles[j] == TRN_CELL_ABSENT)
            continue;
        const trn_spacing other = self->spacing[y + dy];
        const double conductance = dx ? cell.y / cell.x : (cell.x + other.x) / (cell.y + other.y);
        row[i] += conductance;
        row[j] -= conductance;
        row[self->cells] -= conductance * (dx + dy) * (dx ? self->east : self->south)[TRN_MIN(i, j)];
    }
}

TEST(matches_gaussian_elimination_with_every_kind_of_border_and_term) {
    const trn_spacing cells[] = {{10, 10}, {3, 10}, {10, 2}};
    for (int kind = 0; kind < TRN_COUNT(cells); kind++) {
        setup self = new_setup(45, 21, cells[kind]);
        const int n = self.cells;
        self.problem.screening = 1e-5;
        self.problem.tolerance = 1e-12;
        for (int i = 0; i < n; i++) {
            self.spacing[i / 45].x *= 1.0002;
            self.roles[i] = noise(0, i) < -0.4 ? TRN_CELL_ABSENT : noise(0, i) > 0.47 ? TRN_CELL_FIXED : TRN_CELL_FREE;
            self.problem.values[i] = 100 * noise(1, i);
            self.source[i] = 0.01 * noise(2, i);
            self.east[i] = (float)noise(3, i);
            self.south[i] = (float)noise(4, i);
        }
        double *matrix = calloc((size_t)n * (size_t)(n + 1), sizeof *matrix), worst = 0;
        for (int i = 0; i < n; i++)
            dense_row(&self, i, matrix + i * (n + 1));
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                const double factor = j == i ? 0 : matrix[j * (n + 1) + i] / matrix[i * (n + 1) + i];
                for (int k = i; factor != 0 && k <= n; k++)
                    matrix[j * (n + 1) + k] -= factor * matrix[i * (n + 1) + k];
            }
        solve(&self);
        for (int i = 0; i < n; i++)
            worst = fmax(worst, fabs(self.problem.values[i] - matrix[i * (n + 1) + n] / matrix[i * (n + 1) + i]));
        CHECK(self.iterations > 0);
        CHECK_RANGE(worst, 0, 1e-8);
        free(matrix);
        free_setup(&self);
    }
}

/* u = sin(x / 100) cos(y / 150), on oblong cells. */
static double manufactured_error(int side) {
    setup self = new_setup(side, side, (trn_spacing){500.0 / side, 1000.0 / side});
    double *exact = calloc((size_t)self.cells, sizeof *exact), worst = 0;
    for (int i = 0; i < self.cells; i++) {
        const double x = i % side * 500.0 / side, y = (i - i % side) * 1000.0 / side / side;
        const bool inside = hypot(2 * x - 500, y - 500) < 380 + 80 * sin(7 * atan2(y - 500, 2 * x - 500));
        exact[i] = sin(x / 100) * cos(y / 150);
        self.roles[i] = inside ? TRN_CELL_FREE : TRN_CELL_FIXED;
        self.problem.values[i] = inside ? 0 : exact[i];
        self.source[i] = -(1 / 1e4 + 1 / 2.25e4) * exact[i];
    }
    solve(&self);
    for (int i = 0; i < self.cells; i++)
        worst = fmax(worst, fabs(self.problem.values[i] - exact[i]));
    free(exact);
    free_setup(&self);
    return worst;
}

TEST(converges_on_a_manufactured_solution_at_second_order) {
    const double coarse = manufactured_error(150), fine = manufactured_error(300);
    CHECK_RANGE(fine, 0, 5e-5);
    CHECK_NEAR(coarse / fine, 4, 0.3);
}

TEST(parts_without_a_fixed_cell_are_rebuilt_from_their_gradients) {
    setup self = new_setup(200, 160, (trn_spacing){5, 5});
    make_ragged(&self, TRN_CELL_ABSENT);
    for (int i = 0; i < self.cells; i++) {
        self.east[i] = (float)(noise(0, i + 1) - noise(0, i));
        self.south[i] = (float)(noise(0, i + 200) - noise(0, i));
        self.problem.values[i] = self.roles[i] == TRN_CELL_FREE ? 7 : NAN;
    }
    solve(&self);
    double worst = 0;
    int first = -1;
    for (int i = 0; i + 200 < self.cells; i++)
        if (self.roles[i] == TRN_CELL_FREE) {
            first = first < 0 ? i : first;
            if (self.roles[i + 200] == TRN_CELL_FREE)
                worst += fabs(self.problem.values[i + 200] - self.problem.values[i] - self.south[i]) / self.cells;
        }
    CHECK_RANGE(worst, 0, 1e-6);
    CHECK(first >= 0 && self.problem.values[first] == 7);
    free_setup(&self);
}

TEST(iterations_do_not_grow_with_size_and_threads_do_not_change_the_bits) {
    for (int side = 100; side <= 900; side *= 3) {
        uint64_t hashes[2] = {0};
        for (int run = 0; run < 2; run++) {
            setup self = new_setup(side, side, (trn_spacing){1, 1});
            self.threads = run ? 7 : 1;
            make_ragged(&self, TRN_CELL_FIXED);
            for (int i = 0; i < self.cells; i++)
                self.source[i] = 1;
            solve(&self);
            CHECK_RANGE(self.iterations, 1, 12);
            for (int i = 0; i < self.cells; i++) {
                int64_t bits;
                memcpy(&bits, &self.problem.values[i], sizeof bits);
                hashes[run] = trn_hash(hashes[run], bits);
            }
            free_setup(&self);
        }
        CHECK(hashes[0] == hashes[1]);
    }
}
