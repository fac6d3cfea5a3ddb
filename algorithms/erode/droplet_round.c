/* One round of rain. Droplets read a frozen bed and add integer changes, so their order cannot matter;
 * the brush then spreads the changes and applies them. */
#include "brush_kernel.h"
#include "droplet.h"
#include "droplet_kernel.h"
#include "hash.h"
#include "lattice.h"
#include "parallel.h"
#include "portable_math.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>

/* Rates are per stretch, which is this share of the scale, so that they mean the same at any cell size. */
static const double stretch_of_scale = 1.0 / 16;

/* The depth, as a share of the scale, that rain of strength 1 and a capacity of 1 can hold in suspension. */
static const double depth_of_scale = 1.0 / 16;

/* What slides down a slope of 1, as a share of the depth that droplets worked there. */
static const double bank_slide = 0.25;

/* A cone of radius r has a variance of 0.15 r^2 along each axis. A pass of the brush adds twice its share. */
static double brush_variance(double radius, double cell) {
    return 0.15 * (radius / cell) * (radius / cell);
}

trn_rainfall trn_droplet_rainfall(const trn_grid *grid, const trn_droplet_settings *droplet) {
    trn_rainfall rain = {.density = droplet->strength};
    if (droplet->droplets != TRN_AUTO)
        rain.density = (double)droplet->droplets / (double)trn_cell_count(trn_whole(grid));
    /* At about one step to a cell in a round, droplets that converge do not overdig. */
    rain.block = (int)ceil(sqrt((double)droplet->lifetime));
    const double per_block = rain.density * rain.block * rain.block;
    rain.rounds = (int64_t)ceil(per_block);
    rain.chance = rain.rounds ? per_block / (double)rain.rounds : 0;
    const trn_spacing cell = trn_grid_spacing(grid, grid->height / 2);
    const double passes = 2 * brush_variance(droplet->brush, fmax(cell.x, cell.y));
    rain.brush_passes = (int)TRN_CLAMP(ceil(passes - 0.5), 1, 1000);
    rain.passes = 3 * rain.brush_passes;
    return rain;
}

/* What is left of something after `stretches`, if each takes a share `rate` of it. */
static double left_after(double rate, double stretches) {
    return rate < 1 ? trn_pow(1 - rate, stretches) : 0;
}

static trn_droplet_physics physics_for(const trn_droplet_settings *droplet, trn_spacing cell) {
    const double step = fmin(cell.x, cell.y), stretches = step / (droplet->scale * stretch_of_scale);
    const double kept_speed = left_after(droplet->friction, stretches);
    const double kept_heading = left_after(1 - droplet->inertia, stretches);
    /* Gravity acts all through a step, so only part of what it gives is there at the end. */
    const double lasting = droplet->friction > 0 ? (1 - kept_speed) / droplet->friction : stretches;
    return (trn_droplet_physics){
        .across = (float)(step / cell.x),
        .down = (float)(step / cell.y),
        .per_step = (float)(droplet->bed.quantum / TRN_BED_QUANTUM / step),
        .capacity = (float)(droplet->capacity * droplet->scale * depth_of_scale / droplet->bed.quantum),
        .erosion = (float)(1 - left_after(droplet->erosion_rate, stretches)),
        .deposition = (float)(1 - left_after(droplet->deposition_rate, stretches)),
        .evaporation = (float)left_after(droplet->evaporation, stretches),
        .friction = (float)kept_speed,
        .inertia = (float)(kept_heading / fmax(1 - kept_heading, 1e-6)),
        .gravity = (float)(droplet->gravity / 9.81 * lasting),
    };
}

typedef struct {
    const trn_tile *tile;
    const trn_droplet_settings *droplet;
    trn_rainfall rain;
    uint64_t key;
    int64_t anchor_x, anchor_y;
    trn_drop_planes planes;
    trn_window reached, owned; /* droplets that fall in `reached` matter to this tile */
    trn_tiling patches;
    int colour;
    trn_window brushed;
    trn_brush_pass pass;
    /* For each row of the tile: */
    trn_droplet_physics *physics;
    trn_brush_rates *along, *down;
} round_of_rain;

static trn_brush_rates brush_rates(const round_of_rain *self, double cell) {
    const double share = brush_variance(self->droplet->brush, cell) / (2 * self->rain.brush_passes);
    return (trn_brush_rates){(float)fmin(share, 0.25), (float)(bank_slide * self->droplet->bed.quantum / cell)};
}

static void describe_rows(round_of_rain *self) {
    const trn_window held = self->tile->held;
    const trn_grid *grid = &self->tile->job->grid;
    for (int y = 0; y < held.height; y++) {
        if (y > 0 && grid->ground == TRN_GROUND_PLANE) {
            self->physics[y] = self->physics[0];
            self->along[y] = self->along[0];
            self->down[y] = self->down[0];
            continue;
        }
        const trn_spacing cell = trn_grid_spacing(grid, held.y + y);
        self->physics[y] = physics_for(self->droplet, cell);
        self->along[y] = brush_rates(self, cell.x);
        self->down[y] = brush_rates(self, cell.y);
    }
}

typedef struct {
    trn_droplet_batch batch;
    bool owned[TRN_DROPLET_BATCH];
    int64_t count, exported;
} shower;

static void flush(shower *rain) {
    if (rain->batch.count > 0)
        TRN_DISPATCH(trn_droplets_run)(&rain->batch);
    for (int i = 0; i < rain->batch.count; i++) {
        rain->count += rain->owned[i];
        rain->exported += rain->owned[i] ? rain->batch.exported[i] : 0;
    }
    rain->batch.count = 0;
}

static bool contains(trn_window window, int64_t x, int64_t y) {
    return x >= window.x && x - window.x < window.width && y >= window.y && y - window.y < window.height;
}

/* Runs the droplets that fall in one patch. Patches of one colour are too far apart to touch the same cell. */
static void rain_on_patch(void *data, int64_t index, int worker) {
    (void)worker;
    const round_of_rain *self = data;
    const trn_tile *tile = self->tile;
    const int64_t columns = self->patches.columns, block = self->rain.block;
    if (index % columns % 2 + index / columns % 2 * 2 != self->colour)
        return;
    const trn_window patch = trn_piece(&self->patches, index);
    shower rain;
    trn_droplet_batch *batch = &rain.batch;
    rain.count = rain.exported = batch->count = 0;
    batch->bed = trn_state(tile, TRN_BED_PLANE, patch.x, patch.y);
    batch->changes = trn_state(tile, self->planes.working, patch.x, patch.y);
    batch->visits = self->planes.visits ? trn_state(tile, self->planes.visits, patch.x, patch.y) : NULL;
    batch->softness = self->planes.softness ? trn_state(tile, self->planes.softness, patch.x, patch.y) : NULL;
    const uint32_t *rainfall = self->planes.rainfall ? trn_state(tile, self->planes.rainfall, patch.x, patch.y) : NULL;
    batch->stride = (int32_t)tile->stride;
    batch->lifetime = (int)self->droplet->lifetime;
    batch->d8 = self->droplet->steering == TRN_STEERING_D8;

    const int64_t left = self->anchor_x + patch.x, top = self->anchor_y + patch.y;
    const uint64_t threshold = (uint64_t)(self->rain.chance * 0x1p24);
    for (int64_t row = trn_divide_down(top, block); row * block < top + patch.height; row++) {
        const uint64_t row_key = trn_hash(self->key, row);
        for (int64_t column = trn_divide_down(left, block); column * block < left + patch.width; column++) {
            /* 20 bits of the hash for each coordinate, and 24 for whether it falls at all. */
            const uint64_t hash = trn_hash(row_key, column);
            const int64_t along = (int64_t)(hash & 0xFFFFF) * block, down = (int64_t)(hash >> 20 & 0xFFFFF) * block;
            const int64_t x = column * block + (along >> 20) - left, y = row * block + (down >> 20) - top;
            if (hash >> 40 >= threshold || !contains(patch, patch.x + x, patch.y + y))
                continue;
            const int32_t cell = (int32_t)(y * tile->stride + x);
            const float water = rainfall ? trn_bits_float(rainfall[cell]) : 1;
            if (batch->bed[cell] & TRN_BED_OUTLET || water == 0)
                continue;
            const int i = batch->count++;
            batch->cell[i] = cell;
            batch->water[i] = water;
            batch->x[i] = (float)(along & 0xFFFFF) * 0x1p-20F;
            batch->y[i] = (float)(down & 0xFFFFF) * 0x1p-20F;
            batch->physics[i] = &self->physics[patch.y + y - tile->held.y];
            rain.owned[i] = contains(self->owned, patch.x + x, patch.y + y);
            if (batch->count == TRN_DROPLET_BATCH)
                flush(&rain);
        }
    }
    flush(&rain);
    tile->tallies[TRN_DROPLET_COUNT] += rain.count;
    tile->tallies[TRN_BED_EXPORTED] += rain.exported;
}

enum { BRUSH_ROWS = 32 };

static int whole_vectors(int width) {
    return (int)trn_divide_up(width, TRN_MAX_LANES) * TRN_MAX_LANES;
}

static void brush_rows(void *data, int64_t index, int worker) {
    (void)worker;
    const round_of_rain *self = data;
    const trn_tile *tile = self->tile;
    const trn_tiling bands = trn_cut(self->brushed, self->brushed.width, BRUSH_ROWS);
    const trn_window band = trn_piece(&bands, index);
    for (int y = band.y; y < band.y + band.height; y++)
        TRN_DISPATCH(trn_brush_row)
    (trn_state(tile, self->planes.working, band.x, y), trn_state(tile, TRN_BED_PLANE, band.x, y),
     whole_vectors(band.width), self->along[y - tile->held.y], self->pass);
}

static void brush_columns(void *data, int64_t index, int worker) {
    (void)worker;
    const round_of_rain *self = data;
    const trn_tile *tile = self->tile;
    const trn_tiling strips = trn_cut(self->brushed, TRN_BRUSH_COLUMNS, self->brushed.height);
    const trn_window strip = trn_piece(&strips, index);
    TRN_DISPATCH(trn_brush_columns)
    (trn_state(tile, self->planes.working, strip.x, strip.y), trn_state(tile, TRN_BED_PLANE, strip.x, strip.y),
     tile->stride, whole_vectors(strip.width), strip.height, self->down + (strip.y - tile->held.y), self->pass);
}

trn_status trn_droplet_round(const trn_tile *tile, int64_t round, trn_window cells, trn_window owned,
                             trn_context *context) {
    const trn_droplet_settings *droplet = tile->settings;
    const trn_anchor anchor = trn_grid_anchor(&tile->job->grid);
    round_of_rain self = {
        .tile = tile,
        .droplet = droplet,
        .rain = trn_droplet_rainfall(&tile->job->grid, droplet),
        .key = trn_stage_key(droplet->seed, round),
        .anchor_x = (int64_t)floor(anchor.column),
        .anchor_y = (int64_t)floor(anchor.row),
        .planes = trn_drop_planes_for(tile->job),
        .owned = owned,
        .physics = malloc((size_t)tile->held.height * (sizeof *self.physics + 2 * sizeof *self.along)),
    };
    if (!self.physics)
        return trn_out_of_memory(context);
    self.along = (trn_brush_rates *)(self.physics + tile->held.height);
    self.down = self.along + tile->held.height;
    describe_rows(&self);

    const int reach = (int)droplet->lifetime + 2, side = TRN_MAX(2 * reach, 128);
    self.reached = trn_around(cells, reach + self.rain.passes, tile->held);
    self.patches = trn_cut(self.reached, side, side);
    const int threads = trn_threads_for(context, (double)trn_cell_count(self.reached) * 0.75);
    for (self.colour = 0; self.colour < 4; self.colour++)
        trn_parallel_for(threads, self.patches.count, rain_on_patch, &self);

    self.brushed = trn_around(self.reached, reach, tile->held);
    const int brush_threads = trn_threads_for(context, (double)trn_cell_count(self.brushed) * 0.2);
    for (int pass = 1; pass <= self.rain.passes; pass++) {
        self.pass = pass <= self.rain.brush_passes ? TRN_BRUSH_SPREAD
                    : pass < self.rain.passes      ? TRN_BRUSH_FAN
                                                   : TRN_BRUSH_SETTLE;
        trn_parallel_for(brush_threads, trn_divide_up(self.brushed.height, BRUSH_ROWS), brush_rows, &self);
        trn_parallel_for(brush_threads, trn_divide_up(self.brushed.width, TRN_BRUSH_COLUMNS), brush_columns, &self);
    }
    free(self.physics);
    return TRN_OK;
}
