#include "level.h"

#include "hash.h"
#include "mosaic.h"

/* The first round finds where water gathers, and the second cuts valleys there. The second must reach every cell:
 * a cell's parent is under TRN_CHANNEL_CELLS steps from a channel, and a channel moves by up to 2 cells. */
enum { ROUNDS = 2, SOFTENINGS = 2 };
typedef struct {
    int growing, accumulating;
} sweeps;
static const sweeps child_rounds[ROUNDS] = {{9, 4}, {2 * TRN_CHANNEL_CELLS + 1, TRN_CHANNEL_CELLS + 1}};

/* On the root, each block of LAKE_SPACING has a site that opens as a lake if no sea is within LAKE_REACH.
 * No cell is more than 11 from its block's site. */
enum { LAKE_SPACING = 16, LAKE_REACH = 10 };
static const sweeps root_rounds[ROUNDS] = {{LAKE_REACH + 12, 16}, {LAKE_REACH + 12, 22}};

static ptrdiff_t stride_for(int width) {
    return (ptrdiff_t)trn_divide_up(width, 2 * (int64_t)TRN_MAX_LANES) * 2 * TRN_MAX_LANES;
}

/* With a spare vector at each end, and a count of them that keeps planes in different cache sets. */
static ptrdiff_t plane_cells(int width, int height) {
    return stride_for(width) * height + 3 * TRN_MAX_LANES;
}

size_t trn_workshop_bytes(void) {
    return sizeof(trn_workshop) +
           (size_t)(plane_cells(TRN_PLOT_SIDE, TRN_PLOT_SIDE) * TRN_PLOT_PLANES + TRN_MAX_LANES) * sizeof(float);
}

/* One ring for each step of solve_plot, rounded up to an even count. */
static int halo_of(const trn_world *world, int level) {
    const bool root = level == world->root;
    const sweeps *rounds = root ? root_rounds : child_rounds;
    int rings = root ? LAKE_REACH : TRN_DRAWING_RINGS + TRN_WIDENING_RINGS;
    for (int i = 0; i < ROUNDS; i++)
        rings += rounds[i].growing + 2 + rounds[i].accumulating;
    return level > world->root ? 0 : (rings + 1) / 2 * 2;
}

int trn_level_block(const trn_world *world, int level) {
    return TRN_PLOT_SIDE - 2 * halo_of(world, level);
}

trn_region trn_parent_region(const trn_world *world, int level, trn_region region) {
    const int margin = halo_of(world, level) / 2 + 2;
    return (trn_region){region.x / 2 - margin, region.y / 2 - margin, region.width / 2 + 2 * margin,
                        region.height / 2 + 2 * margin};
}

static void lay_out(trn_plot *plot, float *memory) {
    float **planes[] = {&plot->smooth,    &plot->valley, &plot->pin,      &plot->pin_area, &plot->steepness,
                        &plot->inherited, &plot->rise,   &plot->floor,    &plot->cap,      &plot->height,
                        &plot->area,      &plot->spare,  &plot->piedmont, &plot->per_rise, &plot->new_valley};
    int32_t **integers[] = {&plot->pin_receiver, &plot->receiver, &plot->donors};
    const ptrdiff_t size = plane_cells(plot->region.width, plot->region.height);
    plot->stride = stride_for(plot->region.width);
    memory += TRN_MAX_LANES;
    for (int i = 0; i < TRN_FIELDS; i++, memory += size)
        plot->fields[i] = memory;
    for (int i = 0; i < TRN_COUNT(planes); i++, memory += size)
        *planes[i] = memory;
    for (int i = 0; i < TRN_COUNT(integers); i++, memory += size)
        *integers[i] = (int32_t *)memory;
}

/* The fields are smooth, so they are taken on the parent's cells, in planes that are not yet in use. */
static void sample_fields(trn_plot *plot, trn_workshop *shop) {
    const trn_region fine = plot->region, coarse = {fine.x / 2 - 2, fine.y / 2 - 2,
                                                    (int)plot->stride / 2 + TRN_MAX_LANES, fine.height / 2 + 4};
    float *planes[TRN_FIELDS];
    for (ptrdiff_t i = 0; i < TRN_FIELDS; i++)
        planes[i] = plot->smooth + i * coarse.width * coarse.height;
    trn_world_sample(&plot->world, plot->level + 1, coarse, planes, coarse.width, &shop->fractal);
    TRN_DISPATCH(trn_plot_refine_fields)(plot, planes, coarse.width);
    const trn_grid grid = trn_level_grid(&plot->world, plot->level, fine);
    const trn_anchor anchor = trn_grid_anchor(&grid);
    for (int y = 0; y < fine.height; y++)
        plot->ground_cell[y] = (float)(trn_plane_row_at(&grid, anchor, y).scale * trn_level_cell(plot->level));
}

static void copy_out(const trn_plot *plot, int halo, const trn_land *land) {
    const size_t row_bytes = (size_t)land->region.width * sizeof(float);
    for (ptrdiff_t y = 0; y < land->region.height; y++) {
        const ptrdiff_t from = (y + halo) * plot->stride + halo, to = y * land->stride;
        memcpy(land->planes[TRN_LAND_HEIGHT] + to, plot->height + from, row_bytes);
        if (land->planes[TRN_LAND_MEAN])
            memcpy(land->planes[TRN_LAND_MEAN] + to, plot->smooth + from, row_bytes);
        memcpy(land->planes[TRN_LAND_VALLEY] + to, plot->valley + from, row_bytes);
        for (int x = 0; x < land->region.width; x++) {
            uint32_t flow;
            memcpy(&flow, &plot->area[from + x], sizeof flow);
            flow = (flow & ~(uint32_t)TRN_DIRECTION_BITS) | (uint32_t)plot->receiver[from + x];
            memcpy(&land->planes[TRN_LAND_FLOW][to + x], &flow, sizeof flow);
        }
    }
}

static void start_plot(trn_plot *plot, const trn_land *parent) {
    for (ptrdiff_t i = 0; i < plot->stride * plot->region.height; i++) {
        plot->pin[i] = TRN_UNREACHED;
        plot->pin_receiver[i] = TRN_OUTLET;
        plot->area[i] = 1;
    }
    if (parent) {
        TRN_DISPATCH(trn_plot_interpolate)(plot, parent);
        TRN_DISPATCH(trn_plot_draw_channels)(plot, parent);
        return;
    }
    const float far_from_any_valley = -2 * (float)trn_level_cell(plot->level);
    for (ptrdiff_t i = 0; i < plot->stride * plot->region.height; i++) {
        plot->smooth[i] = plot->pin_area[i] = 0;
        plot->valley[i] = plot->new_valley[i] = far_from_any_valley;
    }
}

static bool is_near_sea(const trn_plot *plot, int x, int y) {
    bool found = false;
    for (ptrdiff_t row = y - LAKE_REACH; row <= y + LAKE_REACH; row++)
        for (int column = x - LAKE_REACH; column <= x + LAKE_REACH; column++)
            found |= plot->spare[row * plot->stride + column] < TRN_UNREACHED;
    return found;
}

static void open_lakes(trn_plot *plot) {
    const trn_region region = plot->region;
    const trn_mosaic blocks = trn_mosaic_over(region, LAKE_SPACING);
    const trn_window inside = {LAKE_REACH, LAKE_REACH, region.width - 2 * LAKE_REACH, region.height - 2 * LAKE_REACH};
    const uint64_t key = trn_stage_key(plot->world.settings.seed, -4);
    memcpy(plot->spare, plot->pin, (size_t)(plot->stride * region.height) * sizeof(float));
    TRN_EACH_TILE(blocks.all, column, row) {
        const uint64_t hash = trn_hash(trn_hash(key, blocks.top + row), blocks.left + column);
        const int x = (int)((blocks.left + column) * LAKE_SPACING - region.x) + 4 + (int)(hash & 7);
        const int y = (int)((blocks.top + row) * LAKE_SPACING - region.y) + 4 + (int)(hash >> 3 & 7);
        if (trn_covers(inside, (trn_window){x, y, 1, 1}) && !is_near_sea(plot, x, y))
            plot->pin[y * plot->stride + x] = -60;
    }
    plot->spoilt += LAKE_REACH;
}

static void solve_plot(trn_plot *plot, const trn_land *parent) {
    if (parent)
        TRN_DISPATCH(trn_plot_widen_valleys)(plot);
    else
        open_lakes(plot);
    TRN_DISPATCH(trn_plot_set_bounds)(plot);
    const sweeps *rounds = parent ? child_rounds : root_rounds;
    int routed = 0;
    for (int round = 0; round < ROUNDS; round++) {
        TRN_DISPATCH(trn_plot_set_slopes)(plot);
        TRN_DISPATCH(trn_plot_grow)(plot, rounds[round].growing);
        TRN_DISPATCH(trn_plot_route)(plot);
        routed = plot->spoilt;
        TRN_DISPATCH(trn_plot_accumulate)(plot, rounds[round].accumulating);
    }
    plot->spoilt = routed; /* areas play no part in what follows */
    for (int i = 0; i < SOFTENINGS; i++)
        TRN_DISPATCH(trn_plot_soften)(plot);
}

void trn_solve_level(const trn_world *world, int level, const trn_land *parent, const trn_land *land,
                     trn_workshop *shop) {
    const int halo = halo_of(world, level);
    const trn_region all = land->region;
    const trn_tiling pairs =
        trn_cut_evenly((trn_window){0, 0, all.width / 2, all.height / 2}, trn_level_block(world, level) / 2);
    parent = level < world->root ? parent : NULL;
    for (int64_t i = 0; i < pairs.count; i++) {
        const trn_window piece = trn_piece(&pairs, i);
        const trn_region core = {all.x + 2 * piece.x, all.y + 2 * piece.y, 2 * piece.width, 2 * piece.height};
        const trn_land part = trn_land_part(land, core);
        trn_plot plot = {*world, level, {core.x - halo, core.y - halo, core.width + 2 * halo, core.height + 2 * halo}};
        lay_out(&plot, shop->planes);
        sample_fields(&plot, shop);
        start_plot(&plot, parent);
        TRN_DISPATCH(trn_plot_describe)(&plot);
        if (level > world->root)
            TRN_DISPATCH(trn_plot_outline)(&plot);
        else
            solve_plot(&plot, parent);
        if (level <= world->root && part.planes[TRN_LAND_MEAN])
            TRN_DISPATCH(trn_plot_estimate_mean)(&plot);
        copy_out(&plot, halo, &part);
    }
}
