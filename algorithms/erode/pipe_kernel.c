/* A step is several short loops, since a long one would wait on its own square roots. All but the last run a row
 * ahead, and leave their results in the carry. */
#include "pipe_kernel.h"

#include "pipe_law.h"
#include "sweep_lanes.h"

/* Lines of the carry. Those before LINES come twice, for this row and the next. */
enum { PUSHES, KEPT = PUSHES + TRN_PIPES, SEDIMENT, LAID, LINES };
enum { LEAVING = SEDIMENT, SPEED = LAID }; /* until those are known */
enum { WATER_ARRIVING = 2 * LINES, LOAD_ARRIVING, SLIDE_ARRIVING, BED_ABOVE };

typedef struct {
    uint32_t *row, *lines;
} level;

/* The cells of a 2 x 2 block are numbered row by row. */
static const int upper_end[TRN_PIPES] = {0, 0, 0, 1}, lower_end[TRN_PIPES] = {1, 2, 3, 2},
                 kind[TRN_PIPES] = {0, 1, 2, 2};

#define EACH_OF_FOUR(i) _Pragma("GCC unroll 4") for (int(i) = 0; (i) < 4; (i)++)
#define IN_BLOCK(upper, lower, plane, x, cell) FLOATS_IN((cell) < 2 ? (upper) : (lower), plane, (x) + (cell) % 2)

/* The velocities in the pipes of a row, before friction. */
INLINE void push(level here, const uint32_t *below, int width, trn_pipe_row law) {
    for (int x = 0; x < width; x += LANES) {
        uints bed[4];
        floats depth[4];
        EACH_OF_FOUR(cell) {
            bed[cell] = (uints)IN_BLOCK(here.row, below, TRN_BED_PLANE, x, cell);
            depth[cell] = IN_BLOCK(here.row, below, TRN_PIPE_DEPTH, x, cell);
        }
        const floats weakened = weakening(maximum(maximum(depth[0], depth[1]), maximum(depth[2], depth[3])), law.deep);
        EACH_OF_FOUR(pipe) {
            const int from = upper_end[pipe], to = lower_end[pipe];
            FLOATS_IN(here.lines, PUSHES + pipe, x) =
                accelerate(FLOATS_IN(here.row, TRN_PIPE_VELOCITIES + pipe, x), bed[from], bed[to],
                           depth[from] - depth[to], weakened, law.unit, law.pull[kind[pipe]]);
        }
    }
}

/* The sum of the velocities out of each cell of a row, and its speed, before friction. */
INLINE void gather(level above, level here, int width, trn_pipe_row law) {
    for (int x = 0; x < width; x += LANES) {
        floats sums[4], squares[4];
        EACH_OF_FOUR(pipe) {
            /* This cell is the upper end of one such pipe, and the lower end of another. */
            const int from = upper_end[pipe], to = lower_end[pipe];
            const floats onward = positive(FLOATS_IN(here.lines, PUSHES + pipe, x - from));
            const floats back =
                minimum(FLOATS_IN(to < 2 ? here.lines : above.lines, PUSHES + pipe, x - to % 2), splat(0));
            sums[pipe] = onward - back;
            squares[pipe] = onward * onward + back * back;
        }
        FLOATS_IN(here.lines, LEAVING, x) = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        FLOATS_IN(here.lines, SPEED, x) = square_root(squares[0] * law.square[0] + squares[1] * law.square[1] +
                                                      (squares[2] + squares[3]) * law.square[2]);
    }
}

INLINE void brake(level here, int width, trn_pipe_row law) {
    const float per_deep = 1 / law.deep;
    for (int x = 0; x < width; x += LANES)
        FLOATS_IN(here.lines, KEPT, x) =
            after_friction(FLOATS_IN(here.row, TRN_PIPE_DEPTH, x), FLOATS_IN(here.lines, SPEED, x),
                           FLOATS_IN(here.lines, LEAVING, x), law.drag, per_deep);
}

/* The quanta that each cell of a row lays on the bed or takes from it, and the sediment that it has left to send. */
INLINE void trade(const uint32_t *above, level here, const uint32_t *below, int width, trn_pipe_row law, float drying) {
    uint32_t *const row = here.row;
    const float most_sediment = drying > 0 ? 0 : 0x1p28F;
    for (int x = 0; x < width; x += LANES) {
        const uints bed = UINTS_AT(row + x);
        floats falls[4];
        EACH_OF_FOUR(pipe) {
            const int to = lower_end[pipe], across = to % 2 - upper_end[pipe];
            falls[pipe] = fall_to(bed, UINTS_AT((to < 2 ? row : below) + x + across),
                                  UINTS_AT((to < 2 ? row : above) + x - across));
        }
        const floats fall = positive(maximum(maximum(falls[0] * law.nearness[0], falls[1] * law.nearness[1]),
                                             maximum(falls[2], falls[3]) * law.nearness[2]));
        const floats depth = FLOATS_IN(row, TRN_PIPE_DEPTH, x),
                     sediment = to_floats(INTS_IN(row, TRN_PIPE_SEDIMENT, x));
        const floats kept = FLOATS_IN(here.lines, KEPT, x), outflow = kept * FLOATS_IN(here.lines, LEAVING, x);
        const floats softness = only(sediment < most_sediment, FLOATS_IN(row, TRN_PIPE_SOFTNESS, x));
        const floats cut = cut_by(depth * kept * FLOATS_IN(here.lines, SPEED, x), fall, softness, law.power);
        const floats laid =
            only(~has(bed, TRN_BED_FLAGS), settled_from(sediment, depth, outflow, law.sinking, drying) - cut);
        FLOATS_IN(here.lines, SEDIMENT, x) = sediment - positive(laid);
        FLOATS_IN(here.lines, LAID, x) = laid;
        FLOATS_IN(row, TRN_PIPE_PASSED, x) += depth * outflow;
    }
}

static __attribute__((noinline)) void tally_drained(const trn_sweep *sweep, int x, floats water, ints sediment) {
    for (int lane = 0; lane < LANES; lane++)
        if (is_owned(sweep, x + lane)) {
            sweep->tallies[TRN_PIPE_DRAINED] += (int64_t)((double)water[lane] * TRN_PIPE_PER_METRE + 0.5);
            sweep->tallies[TRN_BED_EXPORTED] += sediment[lane];
        }
}

/* What goes to the right-hand cells of the blocks in the last vector. */
typedef struct {
    uints upper, lower;
} overhang;

/* Gives what the cells of this row gain through pipes, and leaves what the next row gains in `arriving`. */
#define BALANCE(type, flows, arriving, last)                                                                       \
    __extension__({                                                                                                \
        const type upper = (flows)[TRN_PIPE_EAST] - (flows)[TRN_PIPE_SOUTH_WEST],                                  \
                   lower = (flows)[TRN_PIPE_SOUTH_EAST];                                                           \
        const type gained = ((arriving) + (type)shifted_in((last).upper, (uints)upper)) -                          \
                            ((flows)[TRN_PIPE_EAST] + (flows)[TRN_PIPE_SOUTH] + lower);                            \
        (arriving) =                                                                                               \
            (flows)[TRN_PIPE_SOUTH] + (flows)[TRN_PIPE_SOUTH_WEST] + (type)shifted_in((last).lower, (uints)lower); \
        (last) = (overhang){(uints)upper, (uints)lower};                                                           \
        gained;                                                                                                    \
    })

/* Moves water, sediment and banks to and from a row. Cells beside an outlet then lose half of what they hold. */
INLINE void transport(const trn_sweep *sweep, level here, level below, trn_pipe_row law, bool last) {
    uint32_t *const row = here.row, *const carry = sweep->carry;
    overhang last_water = {0}, last_load = {0}, last_slide = {0};
    for (int x = 0, width = sweep->width; x < width; x += LANES) {
        floats water[TRN_PIPES];
        ints loads[TRN_PIPES];
        EACH_OF_FOUR(pipe) {
            const int from = upper_end[pipe], to = lower_end[pipe];
#define CARRIED(by, upper, lower, plane) \
    upwind(by, IN_BLOCK(upper, lower, plane, x, from), IN_BLOCK(upper, lower, plane, x, to))
            const floats velocity = CARRIED(FLOATS_IN(here.lines, PUSHES + pipe, x), here.lines, below.lines, KEPT);
            water[pipe] = CARRIED(velocity, row, below.row, TRN_PIPE_DEPTH);
            loads[pipe] = to_ints(CARRIED(velocity, here.lines, below.lines, SEDIMENT));
            FLOATS_IN(row, TRN_PIPE_VELOCITIES + pipe, x) = velocity;
        }
        const uints bed = UINTS_AT(row + x), bed_east = UINTS_AT(row + x + 1), bed_south = UINTS_AT(below.row + x);
        const floats traded = FLOATS_IN(here.lines, LAID, x), worked = absolute(traded);
        const ints slides[TRN_PIPES] = {
            bank_slide(bed, bed_east, worked + absolute(FLOATS_IN(here.lines, LAID, x + 1)), law.slide[0]),
            bank_slide(bed, bed_south, worked + absolute(FLOATS_IN(below.lines, LAID, x)), law.slide[1])};

        const ints land = ~has(bed, TRN_BED_OUTLET);
        const floats rain = only(land, FLOATS_IN(row, TRN_PIPE_MORE_RAIN, x) * law.rain + law.rain);
        const floats depth = FLOATS_IN(row, TRN_PIPE_DEPTH, x) +
                             (BALANCE(floats, water, FLOATS_IN(carry, WATER_ARRIVING, x), last_water) + rain);
        const ints load =
            INTS_IN(row, TRN_PIPE_SEDIMENT, x) + BALANCE(ints, loads, INTS_IN(carry, LOAD_ARRIVING, x), last_load);
        const ints slid = BALANCE(ints, slides, INTS_IN(carry, SLIDE_ARRIVING, x), last_slide);
        const ints laid = last ? ~has(bed, TRN_BED_FLAGS) & load : to_ints(traded);

        const uints around = UINTS_AT(row + x - 1) | bed_east | (uints)INTS_IN(carry, BED_ABOVE, x) | bed_south;
        const ints rim = land & has(around, TRN_BED_OUTLET);
        const floats drained = only(rim, depth * 0.5F);
        const ints exported = last ? load - laid : rim & (load - laid) >> 1;
        FLOATS_IN(row, TRN_PIPE_DEPTH, x) = depth - drained;
        INTS_IN(row, TRN_PIPE_SEDIMENT, x) = load - laid - exported;
        INTS_IN(carry, BED_ABOVE, x) = (ints)bed;
        UINTS_AT(row + x) = bed + (uints)(laid + slid) * TRN_BED_QUANTUM;
        if (__builtin_expect(last || any(rim), false)) {
            FLOATS_IN(row, TRN_PIPE_PASSED, x) += drained;
            tally_drained(sweep, x, drained, exported);
        }
    }
}

void TRN_KERNEL(trn_pipe_step)(const trn_sweep *sweep, float drying) {
    const trn_pipe_row *laws = sweep->laws;
    const ptrdiff_t half = (ptrdiff_t)LINES * TRN_SWEEP_PITCH;
    const level here = {sweep->rows[0], sweep->carry + (sweep->odd ? half : 0)};
    const level next = {sweep->rows[1], sweep->carry + (sweep->odd ? 0 : half)};
    push(next, sweep->rows[2], sweep->width, laws[1]);
    gather(here, next, sweep->width, laws[1]);
    brake(next, sweep->width, laws[1]);
    trade(here.row, next, sweep->rows[2], sweep->width, laws[1], drying);
    if (drying < 1)
        transport(sweep, here, next, laws[0], false);
    else
        transport(sweep, here, next, laws[0], true);
}
