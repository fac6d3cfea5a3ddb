/* Sensor noise and voids, anchored to the map like the terrain that they spoil. */
#include "flaws.h"

#include "hash.h"
#include "lattice.h"
#include "portable_math.h"

#include <math.h>

enum { NOISE_STAGE = 1000, VOID_STAGE, WARP_STAGE, WARP_OCTAVES = 3 };

/* Box and Muller 1958. */
static double normal(uint64_t hash) {
    const double radius = ((double)(hash >> 32) + 0.5) * 0x1p-32, turn = (double)(uint32_t)hash * 0x1p-32;
    return sqrt(-2 * trn_log(radius)) * trn_cos(2 * TRN_PI * turn);
}

void trn_add_sensor_noise(const trn_job *job, uint64_t seed, double deviation, trn_raster piece) {
    const trn_anchor anchor = trn_grid_anchor(&job->grid);
    const int64_t left = (int64_t)floor(anchor.column) + piece.window.x,
                  top = (int64_t)floor(anchor.row) + piece.window.y;
    if (job->averaged) /* the error of a mean */
        deviation *= sqrt((double)job->grid.width / job->full->width * job->grid.height / job->full->height);
    for (ptrdiff_t y = 0; y < piece.window.height; y++) {
        const uint64_t key = trn_hash(trn_stage_key(seed, NOISE_STAGE), top + y);
        for (int x = 0; x < piece.window.width; x++)
            piece.cells[y * piece.stride + x] += (float)(deviation * normal(trn_hash(key, left + x)));
    }
}

/* Bilinear noise with two channels, which remembers the corners of the last square that it was asked about. */
typedef struct {
    uint64_t key;
    double column, row;
    trn_point corners[4];
} wobble;

static uint64_t hash_square(uint64_t key, double column, double row) {
    return trn_hash_reals(key, (const double[]){column + 0.0, row + 0.0}, 2); /* no negative zero */
}

static trn_point between(trn_point a, trn_point b, double share) {
    return (trn_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static trn_point wobble_at(wobble *self, double x, double y) {
    if (!(x >= self->column && x < self->column + 1 && y >= self->row && y < self->row + 1)) {
        self->column = floor(x), self->row = floor(y);
        for (int i = 0; i < 4; i++) {
            const uint64_t hash = hash_square(self->key, self->column + (i & 1), self->row + (i >> 1));
            self->corners[i] = (trn_point){(double)(hash >> 32) * 0x1p-31 - 1, (double)(uint32_t)hash * 0x1p-31 - 1};
        }
    }
    return between(between(self->corners[0], self->corners[1], x - self->column),
                   between(self->corners[2], self->corners[3], x - self->column), y - self->row);
}

/* Each square of a warped chessboard is void by its own draw, so the expected share is exact, whatever the warp. */
void trn_cut_voids(const trn_job *job, uint64_t seed, double share, double size, trn_raster piece) {
    const trn_anchor anchor = trn_grid_anchor(&job->grid);
    const trn_point step = trn_plane_column_step(&job->grid);
    const uint64_t key = trn_stage_key(seed, VOID_STAGE);
    wobble octaves[WARP_OCTAVES];
    for (int i = 0; i < WARP_OCTAVES; i++)
        octaves[i] = (wobble){trn_hash(trn_stage_key(seed, WARP_STAGE), i), NAN};
    for (int y = 0; y < piece.window.height; y++) {
        const trn_plane_row row = trn_plane_row_at(&job->grid, anchor, piece.window.y + y);
        const double per_metre = trn_band_scale(trn_band_at(row.scale).band) / size;
        for (int x = 0; x < piece.window.width; x++) {
            const double column = anchor.column + piece.window.x + x + 0.5;
            const trn_point at = {(column * step.x + row.point.x) * per_metre,
                                  (column * step.y + row.point.y) * per_metre};
            trn_point moved = {0.8 * at.x + 0.6 * at.y, 0.8 * at.y - 0.6 * at.x};
            double frequency = 0.9, reach = 0.6;
            for (int i = 0; i < WARP_OCTAVES; i++) {
                const trn_point push = wobble_at(&octaves[i], at.x * frequency, at.y * frequency);
                moved = (trn_point){moved.x + push.x * reach, moved.y + push.y * reach};
                frequency *= 2.6, reach *= 0.42;
            }
            if (trn_unit_interval(hash_square(key, floor(moved.x), floor(moved.y))) < share)
                piece.cells[y * piece.stride + x] = NAN;
        }
    }
}
