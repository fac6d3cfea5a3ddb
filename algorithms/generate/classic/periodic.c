#include "periodic.h"

#include "hartley.h"
#include "hash.h"
#include "huge_pages.h"
#include "parallel.h"
#include "portable_math.h"
#include "tile_cache.h"
#include "view.h"
#include "window.h"

#include <stdlib.h>

enum { WHITE_STAGE = 13, PERLIN_STAGE, JITTER_STAGE, PERLIN_OCTAVES = 3, MOST_SAMPLES = 4 };

/* A power of any number from 1 up, from that of its binary exponent and that of its fraction. */
enum { FRACTION_BITS = 10, FRACTIONS = 1 << FRACTION_BITS, EXPONENTS = 256 };

typedef struct {
    double of_exponent[EXPONENTS], of_fraction[FRACTIONS + 1];
} power_table;

static void tabulate(power_table *table, double power) {
    for (int i = 0; i < EXPONENTS; i++)
        table->of_exponent[i] = trn_pow(2, i * power);
    for (int i = 0; i <= FRACTIONS; i++)
        table->of_fraction[i] = trn_pow(1 + (double)i / FRACTIONS, power);
}

static double raised(const power_table *table, double base) {
    uint64_t bits;
    memcpy(&bits, &base, sizeof bits);
    const double *near = &table->of_fraction[bits >> (52 - FRACTION_BITS) & (FRACTIONS - 1)];
    const double share = (double)(int64_t)(bits << (12 + FRACTION_BITS) >> 11) * 0x1p-53;
    return table->of_exponent[TRN_MIN((bits >> 52) - 1023, EXPONENTS - 1)] * (near[0] + (near[1] - near[0]) * share);
}

typedef struct {
    const trn_spectral_settings *settings;
    int width, height;
    trn_spacing cell;
    trn_tile_key key;
    power_table gains; /* of the squared frequency */
    float *cells;      /* once this call has had to make them */
} tile;

trn_status trn_check_period(int64_t width, int64_t height, trn_context *context) {
    if (TRN_MAX(width, height) <= TRN_LONGEST_PERIOD && width * height <= TRN_LARGEST_TILE)
        return TRN_OK;
    return trn_fail(context, TRN_BAD_REQUEST,
                    "a periodic tile of %lld x %lld cells is past the limits of %d a side and 2^25 in all; give a "
                    "smaller period, or form=unbounded",
                    (long long)width, (long long)height, TRN_LONGEST_PERIOD);
}

static double fade(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static int lattice_count(int cells, double cell, double spacing) {
    return (int)TRN_CLAMP(floor(cells * cell / spacing + 0.5), 1, cells);
}

/* Adds a row of Perlin noise whose lattice fits the tile a whole number of times, so that it wraps. */
static void add_perlin(const tile *self, int octave, int y, float *row) {
    const double spacing = ldexp(self->settings->wavelength, -2 * octave);
    const int columns = lattice_count(self->width, self->cell.x, spacing);
    const int rows = lattice_count(self->height, self->cell.y, spacing);
    const uint64_t key = trn_hash(trn_stage_key(self->settings->seed, PERLIN_STAGE), octave);
    const double v = (y + 0.5) * rows / self->height, down = v - floor(v), step = (double)columns / self->width;
    for (int column = 0, x = 0; column < columns; column++) {
        double slopes[2] = {0}, offsets[2] = {0}; /* of the ramps from the lattice's left and right columns */
        for (int corner = 0; corner < 4; corner++) {
            const int side = corner & 1, below = corner >> 1;
            const uint64_t hash = trn_hash(trn_hash(key, ((int)v + below) % rows), (column + side) % columns);
            const double weight = below ? fade(down) : 1 - fade(down);
            slopes[side] += weight * (2 * trn_unit_interval(hash) - 1);
            offsets[side] += weight * (2 * trn_unit_interval(hash << 32) - 1) * (down - below);
        }
        for (; x < self->width && (x + 0.5) * step < column + 1; x++) {
            const double along = (x + 0.5) * step - column, left = slopes[0] * along + offsets[0];
            row[x] += (float)(left + (slopes[1] * (along - 1) + offsets[1] - left) * fade(along));
        }
    }
}

static void make_noise(void *data, int64_t y, int worker) {
    (void)worker;
    const tile *self = data;
    float *row = self->cells + y * self->width;
    if (self->settings->noise == TRN_FROM_WHITE) {
        const uint64_t key = trn_hash(trn_stage_key(self->settings->seed, WHITE_STAGE), y);
        for (int x = 0; x < self->width; x++)
            row[x] = (float)(trn_unit_interval(trn_hash(key, x)) - 0.5);
        return;
    }
    memset(row, 0, (size_t)self->width * sizeof *row);
    for (int octave = 0; octave < PERLIN_OCTAVES; octave++)
        add_perlin(self, octave, (int)y, row);
    for (int x = 0; x < self->width; x++) {
        const float t = TRN_CLAMP(0.5F + row[x] / PERLIN_OCTAVES, 0, 1);
        row[x] = t * t * (3 - 2 * t) - 0.5F;
    }
}

/* Scales the waves with `v` cycles down the tile, of either sign. The gain is 1 for the longest that it holds. */
static void filter_row(void *data, int64_t v, int worker) {
    (void)worker;
    const tile *self = data;
    const double across = self->width * self->cell.x, down = self->height * self->cell.y;
    const double lowest = fmax(TRN_LOWEST_FREQUENCY / self->settings->wavelength, 1 / fmax(across, down));
    const double fy = (double)v / down / lowest, per_wave = 1 / across / lowest;
    const ptrdiff_t mirror = (self->height - v) % self->height;
    float *rows[2] = {self->cells + v * self->width, self->cells + mirror * self->width};
    for (int u = 0; 2 * u <= self->width; u++) {
        const double fx = u * per_wave;
        const float gain = u || v ? (float)raised(&self->gains, TRN_MAX(fx * fx + fy * fy, 1)) : 0;
        for (int i = 0; i < (mirror == v ? 1 : 2); i++) {
            rows[i][u] *= gain;
            if (u > 0 && 2 * u < self->width)
                rows[i][self->width - u] *= gain;
        }
    }
}

static void scale_to_relief(const tile *self) {
    const ptrdiff_t count = (ptrdiff_t)self->width * self->height;
    double squares = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        squares += (double)self->cells[i] * self->cells[i];
    const double relief = self->settings->relief;
    const double gain = squares > 0 ? relief / TRN_DEVIATIONS_IN_RELIEF / sqrt(squares / (double)count) : 0;
    for (ptrdiff_t i = 0; i < count; i++)
        self->cells[i] = (float)(relief / 2 + self->cells[i] * gain);
}

static trn_status make_tile(tile *self, trn_context *context) {
    const size_t count = (size_t)self->width * (size_t)self->height, bytes = count * sizeof(float);
    if (bytes > trn_memory_budget(context)) {
        trn_fail(context, TRN_NO_MEMORY, "the periodic tile needs %zu MiB; raise max-memory", (bytes >> 20) + 1);
        return TRN_NO_MEMORY;
    }
    self->cells = malloc(bytes);
    if (!self->cells)
        return trn_out_of_memory(context);
    trn_ask_for_huge_pages(self->cells, bytes);
    tabulate(&self->gains, -self->settings->exponent / 2);
    const int threads = trn_threads_for(context, (double)count * 5);
    trn_parallel_for(threads, self->height, make_noise, self);
    TRN_TRY(trn_hartley(self->cells, self->width, self->height, context));
    trn_parallel_for(threads, self->height / 2 + 1, filter_row, self);
    TRN_TRY(trn_hartley(self->cells, self->width, self->height, context));
    scale_to_relief(self);
    trn_tile_keep(&self->key, self->width, self->height, &(trn_tile_view){{self->cells}, 1, self->width}, true);
    return TRN_OK;
}

static int wrapped(double place, int period) {
    const int64_t cell = (int64_t)floor(place);
    return (int)(cell - trn_divide_down(cell, period) * period);
}

/* Copies `count` cells of the endless plane of tiles. */
static trn_status read_row(tile *self, double column, double row, int count, float *out, trn_context *context) {
    trn_window part = {wrapped(column, self->width), wrapped(row, self->height), 0, 1};
    for (; count > 0; count -= part.width, out += part.width, part.x = 0) {
        part.width = TRN_MIN(count, self->width - part.x);
        if (!self->cells && trn_tile_read(&self->key, part, &(trn_tile_view){{out}, 1, 0}))
            continue;
        if (!self->cells)
            TRN_TRY(make_tile(self, context));
        memcpy(out, self->cells + (ptrdiff_t)part.y * self->width + part.x, (size_t)part.width * sizeof *out);
    }
    return TRN_OK;
}

/* One of `samples` places in a coarse cell that is `size` cells long. They are jittered once they are too few to
 * meet every cell, since a regular pattern could fall in step with the period. */
static double sample_place(double cell, double size, int sample, int samples) {
    const double jitter = trn_unit_interval(trn_hash(trn_hash_reals(JITTER_STAGE, &cell, 1), sample));
    return (cell + (sample + (size > MOST_SAMPLES ? jitter : 0.5)) / samples) * size;
}

/* `line` has room for a row of the tile, and `columns` for MOST_SAMPLES to each of the piece's. */
static trn_status reduce(tile *self, const trn_job *job, trn_raster piece, float *line, int *columns,
                         trn_context *context) {
    const trn_anchor anchor = trn_grid_anchor(&job->grid);
    const trn_window window = piece.window;
    const double wider = (double)job->full->width / job->grid.width,
                 taller = (double)job->full->height / job->grid.height;
    const int samples = job->averaged ? (int)fmin(ceil(fmax(wider, taller)), MOST_SAMPLES) : 1;
    for (int x = 0; x < window.width; x++)
        for (int i = 0; i < samples; i++)
            columns[x * samples + i] =
                wrapped(sample_place(anchor.column + window.x + x, wider, i, samples), self->width);
    for (int y = 0; y < window.height; y++) {
        float *out = piece.cells + y * piece.stride;
        memset(out, 0, (size_t)window.width * sizeof *out);
        for (int j = 0; j < samples; j++) {
            TRN_TRY(read_row(self, 0, sample_place(anchor.row + window.y + y, taller, j, samples), self->width, line,
                             context));
            for (int x = 0; x < window.width; x++)
                for (int i = 0; i < samples; i++)
                    out[x] += line[columns[x * samples + i]] / (float)(samples * samples);
        }
    }
    return TRN_OK;
}

static trn_status read_piece(tile *self, const trn_job *job, trn_raster piece, trn_context *context) {
    const trn_window window = piece.window;
    if (job->grid.width == job->full->width && job->grid.height == job->full->height) {
        const trn_anchor anchor = trn_grid_anchor(&job->grid);
        for (int y = 0; y < window.height; y++)
            TRN_TRY(read_row(self, anchor.column + window.x + 0.5, anchor.row + window.y + y + 0.5, window.width,
                             piece.cells + y * piece.stride, context));
        return TRN_OK;
    }
    float *line = calloc((size_t)self->width, sizeof *line);
    int *columns = calloc((size_t)window.width * MOST_SAMPLES, sizeof *columns);
    const trn_status status =
        line && columns ? reduce(self, job, piece, line, columns, context) : trn_out_of_memory(context);
    free(line);
    free(columns);
    return status;
}

trn_status trn_periodic_fill(const trn_job *job, const trn_spectral_settings *settings, trn_raster piece,
                             trn_context *context) {
    const bool given = settings->period[0] != TRN_AUTO;
    tile self = {settings, given ? (int)settings->period[0] : job->full->width,
                 given ? (int)settings->period[1] : job->full->height, trn_raster_cell(job)};
    TRN_TRY(trn_check_period(self.width, self.height, context));
    const double values[] = {settings->relief, settings->wavelength, settings->exponent, settings->noise,
                             self.width,       self.height,          self.cell.x,        self.cell.y};
    for (int i = 0; i < 2; i++)
        self.key.source[i] = trn_hash_reals(trn_stage_key(settings->seed, WHITE_STAGE + i), values, TRN_COUNT(values));
    const trn_status status = read_piece(&self, job, piece, context);
    free(self.cells);
    return status;
}
