/* Carries the drainage of one level down to the next. Each parent cell moves to a child cell near it, and each
 * flow edge is drawn again between them, so rivers gain bends at every level. Where courses meet, the lowest
 * wins, which keeps every course falling. */
#include "plot_loops.h"

enum { PARENT_SIDE = TRN_PLOT_SIDE / 2 + TRN_MAX_LANES };

INLINE floats area_in(floats flow) {
    return (floats)((ints)flow & ~TRN_DIRECTION_BITS);
}

/* trn_east_of and trn_south_of, from two bits for each direction. */
INLINE ints east_of(ints direction) {
    return (0x901A >> 2 * (direction & 7) & 3) - 1;
}

INLINE ints south_of(ints direction) {
    return east_of(direction + 6);
}

/* Most of a move is the sum of four on a lattice twice as coarse, so that bends are a few cells long. */
INLINE floats wander(uint64_t key, uints columns, int64_t row, float jitter, floats bend) {
    const uint32_t column_shift = (uint32_t)key, row_shift = (uint32_t)(key >> 32);
    floats sum = splat(0);
    for (uint32_t corner = 0; corner < 4; corner++)
        sum +=
            white_noise(((columns + corner % 2) >> 1) + column_shift, (uint32_t)((row + corner / 2) >> 1) + row_shift);
    return bend * sum + jitter * white_noise(columns + row_shift, (uint32_t)row + column_shift);
}

/* Gives each parent cell of a row its child, counted from the plot's corner, and a phase for its edge. */
static void move_row(const trn_plot *plot, const float *flows, ptrdiff_t y, int32_t *child_x, int32_t *child_y) {
    const uint64_t key_x = noise_key(plot, NOISE_BEND_X), key_y = noise_key(plot, NOISE_BEND_Y);
    const int64_t row = plot->region.y / 2 + y;
    const float hill = (float)plot->world.settings.valley_spacing / 2, cell = plot->ground_cell[2 * y];
    const float freedom = fminf(fmaxf(cell / hill * 5 - 0.3F, 0), 1), jitter = 0.15F + 0.25F * freedom;
    const float bend = (0.1F + 0.06F * fminf(cell / 2000, 1)) * (1 + freedom);
    for (int x = 0; x < plot->region.width / 2; x += LANES) {
        const uints columns = (uint32_t)(plot->region.x / 2 + x) + (uints)lane_index();
        const floats stream = minimum(area_in(FLOATS_AT(flows + x)) * (cell * cell / (0.15F * hill * hill)), splat(1)) *
                              TRN_MIN(cell / 4, 1);
        /* Streams and great rivers swing more, or their beds and wide valleys would show the lattice. */
        const floats swing =
            bend * (1 + 1.3F * mix(stream, ramp(rough_log2(FLOATS_AT(flows + x)), 6, 10), splat(freedom)));
        const floats to_x = wander(key_x, columns, row, jitter, swing),
                     to_y = wander(key_y, columns, row, jitter, swing);

        /* On a smooth hillside a cell moves downhill, so that it sinks to the surface and leaves no groove.
         * In a stream it moves uphill, which cuts the bed. */
        const ints direction = INTS_AT(flows + x);
        const floats unit = choose((direction & 1) != 0, splat(0.7071F), splat(1));
        const floats down_x = to_floats(east_of(direction)) * unit, down_y = to_floats(south_of(direction)) * unit;
        const floats shift = (1 - freedom) * (0.7F - 0.9F * stream * stream - (to_x * down_x + to_y * down_y));
        INTS_AT(child_x + x) = 2 * (x + lane_index()) + 1 + floor_to_ints(clamp(to_x + shift * down_x, -1.99F, 1.99F));
        INTS_AT(child_y + x) = 2 * (int32_t)y + 1 + floor_to_ints(clamp(to_y + shift * down_y, -1.99F, 1.99F));
    }
}

/* The edges of one parent row that are worth drawing. */
typedef struct {
    int count;
    int32_t column[PARENT_SIDE], start[PARENT_SIDE], east[PARENT_SIDE], south[PARENT_SIDE];
    float flow[PARENT_SIDE], top[PARENT_SIDE], bottom[PARENT_SIDE];
} edges;

/* Children of three parent rows, the middle one being drawn. */
typedef struct {
    int32_t x[3][PARENT_SIDE], y[3][PARENT_SIDE];
} children;

static void list_edges(const trn_plot *plot, const trn_land *parent, ptrdiff_t row, int y, const children *moved,
                       edges *list) {
    const float *heights = parent->planes[TRN_LAND_HEIGHT] + row, *flows = parent->planes[TRN_LAND_FLOW] + row;
    static const int8_t east[] = {1, 1, 0, -1, -1, -1, 0, 1, 0}, south[] = {0, 1, 1, 1, 0, -1, -1, -1, 0};
    int count = 0;
    for (int x = 2; x < plot->region.width / 2 - 2; x++) {
        uint32_t flow;
        memcpy(&flow, &flows[x], sizeof flow);
        list->column[count] = x;
        count += (flows[x] >= 2) | ((flow & TRN_OUTLET) != 0);
    }
    const int here = y % 3, rows[3] = {(y + 2) % 3, here, (y + 1) % 3};
    for (int i = 0; i < count; i++) {
        const int x = list->column[i];
        uint32_t flow;
        memcpy(&flow, &flows[x], sizeof flow);
        const int d = (int)(flow & TRN_DIRECTION_BITS), next = rows[south[d] + 1];
        list->start[i] = moved->y[here][x] * (int32_t)plot->stride + moved->x[here][x];
        list->east[i] = moved->x[next][x + east[d]] - moved->x[here][x];
        list->south[i] = moved->y[next][x + east[d]] - moved->y[here][x];
        list->flow[i] = flows[x];
        list->top[i] = heights[x];
        list->bottom[i] = heights[x + east[d] + south[d] * parent->stride];
    }
    list->count = count;
}

INLINE ints direction_of(ints east, ints south) {
    const ints forwards = 2 - east * (2 - (south & 1)); /* right for south and for level steps */
    return choose_ints((east | south) == 0, TRN_OUTLET + (ints){0}, choose_ints(south < 0, 8 - forwards, forwards));
}

/* Draws a vector of edges, a step at a time. An outlet is an edge of one step that goes nowhere. */
INLINE void draw(const trn_plot *plot, const edges *list, int first, floats phase) {
    float *restrict pins = plot->pin, *restrict areas = plot->area;
    int32_t *restrict receivers = plot->pin_receiver;
    const ints listed = first + lane_index() < list->count, outlet = (INTS_AT(list->flow + first) & TRN_OUTLET) != 0;
    const floats east = to_floats(listed & INTS_AT(list->east + first)),
                 south = to_floats(listed & INTS_AT(list->south + first));
    const floats steps = choose(listed & outlet, splat(1), maximum(absolute(east), absolute(south)));
    const floats per_step = 1 / maximum(steps, splat(1)), flow = area_in(FLOATS_AT(list->flow + first));
    const floats top = FLOATS_AT(list->top + first), drop = top - FLOATS_AT(list->bottom + first);
    /* However deep the sea, a river meets it two thirds of the way there. */
    const floats fall = choose(top > 0, minimum(drop, 1.5F * top), drop);
    const ints channel = flow >= TRN_CHANNEL_CELLS;
    const floats area = choose(outlet, splat(0), flow * choose(channel, splat(4), splat(2)));
    ints at_x = {0}, at_y = {0};
    for (int step = 0; any(steps > (float)step); step++) {
        const ints next_x = floor_to_ints(east * (float)(step + 1) * per_step + phase);
        const ints next_y = floor_to_ints(south * (float)(step + 1) * per_step + phase);
        const ints receiver = direction_of(next_x - at_x, next_y - at_y);
        const floats height = choose(channel | outlet, top - fall * ((float)step * per_step), splat(TRN_UNREACHED));
        const ints cell = INTS_AT(list->start + first) + at_y * (int32_t)plot->stride + at_x;
        for (uint32_t lanes = lane_bits(steps > (float)step); lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctz(lanes), i = cell[lane];
            /* Ties go to the lower direction, so that the order of drawing cannot matter. */
            const int32_t wins =
                -((height[lane] < pins[i]) | ((height[lane] == pins[i]) & (receiver[lane] < receivers[i])));
            receivers[i] ^= wins & (receivers[i] ^ receiver[lane]);
            pins[i] = height[lane] < pins[i] ? height[lane] : pins[i];
            areas[i] = area[lane] > areas[i] ? area[lane] : areas[i];
        }
        at_x = next_x;
        at_y = next_y;
    }
}

void TRN_KERNEL(trn_plot_draw_channels)(trn_plot *plot, const trn_land *parent) {
    const ptrdiff_t corner = trn_land_index(parent, plot->region.x / 2, plot->region.y / 2);
    const uint64_t key = noise_key(plot, NOISE_PHASE);
    children moved;
    edges list = {0};
    for (int y = 1; y < plot->region.height / 2 - 1; y++) {
        move_row(plot, parent->planes[TRN_LAND_FLOW] + corner + y * parent->stride, y, moved.x[y % 3], moved.y[y % 3]);
        if (y < 3)
            continue;
        list_edges(plot, parent, corner + (y - 1) * parent->stride, y - 1, &moved, &list);
        for (int first = 0; first < list.count; first += LANES) {
            const uints columns = UINTS_AT(list.column + first) + (uint32_t)(plot->region.x / 2) + (uint32_t)key;
            draw(plot, &list, first,
                 0.5F + 0.3F * white_noise(columns, (uint32_t)(plot->region.y / 2 + y) + (uint32_t)(key >> 32)));
        }
    }
    trn_plot s = *plot;
    s.spoilt = TRN_DRAWING_RINGS;
    EACH_VECTOR(s) {
        AT(pin_area) = choose(AT(area) >= 4 * TRN_CHANNEL_CELLS, AT(area), splat(0));
    }
    *plot = s;
}
