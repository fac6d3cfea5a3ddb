/* The stencils of each level: the system's own, and then Galerkin products. */
#include "multigrid_lanes.h"

/* Strips claim room for their stencils as they go, so that the room which sharing saves is never touched. */
typedef struct {
    const trn_level *level;
    _Atomic int32_t *claimed;
    int32_t last_uniform;
} shelf;

static void shelve(shelf *self, trn_chunk *chunk, trn_lanes *weights) {
    const int points = self->level->points;
    const size_t length = (size_t)points * sizeof(trn_lanes);
    chunk->uniform = chunk->unknowns == 0xFF;
    chunk->stencil = self->last_uniform;
    if (chunk->uniform && self->last_uniform && memcmp(trn_stencil(self->level, chunk), (void *)weights, length) == 0)
        return;
    for (int k = 0; k < points && chunk->uniform; k++)
        for (int lane = 1; lane < TRN_CHUNK; lane++)
            chunk->uniform &= weights[k][lane] == weights[k][0];
    chunk->stencil = ++*self->claimed;
    if (chunk->uniform)
        self->last_uniform = chunk->stencil;
    trn_lanes *kept = trn_stencil(self->level, chunk);
    EACH_VECTOR(lane) {
        doubles size = {0};
        for (int k = 0; k < points; k++) {
            DOUBLES_AT(kept[k] + lane) = DOUBLES_AT(weights[k] + lane);
            size += (doubles)((longs)DOUBLES_AT(weights[k] + lane) & INT64_MAX);
        }
        DOUBLES_AT(kept[points] + lane) = (doubles)((longs)(1 / size) & (size > 0));
    }
}

/* The values of a chunk's width of cells from x on, of which those outside the arrays are 0. */
INLINE const double *values_at(const trn_system *system, int x, int y, double *copy) {
    const bool inside = y >= 0 && y < system->height;
    if (inside && x >= 0 && x + TRN_CHUNK <= system->width)
        return system->values + (ptrdiff_t)y * system->width + x;
    for (int lane = 0; lane < TRN_CHUNK; lane++)
        copy[lane] = inside && x + lane >= 0 && x + lane < system->width
                         ? system->values[(ptrdiff_t)y * system->width + x + lane]
                         : 0;
    return copy;
}

INLINE void assemble(const trn_level *level, const trn_system *system, _Atomic int32_t *claimed, int64_t strip,
                     int points) {
    shelf stencils = {level, claimed};
    TRN_EACH_CHUNK(level, strip, i) {
        trn_chunk *chunk = &level->chunks[i];
        const int x = chunk->column * TRN_CHUNK;
        _Alignas(64) trn_lanes weights[TRN_WIDE_BOX], right = {0}, copy;
        memset(weights, 0, (size_t)points * sizeof(trn_lanes));
        system->equations(system->data, x, chunk->y, weights, right);
        for (int k = 0; k < points; k++) {
            const double *values = values_at(system, x + trn_point_x[k], chunk->y + trn_point_y[k], copy);
            const uint8_t *near = level->unknowns + trn_place(level, chunk->column, chunk->y + trn_point_y[k]);
            const unsigned coupled =
                chunk->unknowns & (unsigned)(near[-1] | near[0] << 8 | near[1] << 16) >> (TRN_CHUNK + trn_point_x[k]);
            EACH_VECTOR(lane) {
                const doubles weight = DOUBLES_AT(weights[k] + lane);
                DOUBLES_AT(right + lane) -= (doubles)((longs)(weight * DOUBLES_AT(values + lane)) & (weight != 0));
                DOUBLES_AT(weights[k] + lane) = only(coupled >> lane, weight);
            }
        }
        EACH_VECTOR(lane) {
            DOUBLES_AT(level->right_side[i] + lane) = only(chunk->unknowns >> lane, DOUBLES_AT(right + lane));
        }
        shelve(&stencils, chunk, weights);
    }
}

void TRN_KERNEL(trn_assemble)(void *sweep, int64_t strip, int worker) {
    (void)worker;
    trn_sweep *self = sweep;
    if (self->system->points == TRN_CROSS)
        assemble(self->level, self->system, &self->stencils, strip, TRN_CROSS);
    else
        assemble(self->level, self->system, &self->stencils, strip, TRN_WIDE_BOX);
}

/* P' A P is taken one axis at a time. Along an axis, fine cell `tap` of a coarse cell and its neighbour at `offset`
 * add `weight` times their coupling to that of the coarse cell and its neighbour at `coarse_offset`. */
typedef struct {
    int tap, offset;
    double weight;
    int points[5]; /* of the stencil's row at `offset` */
} term;

typedef struct {
    term terms[5][20]; /* by coarse offset */
    int counts[5];
} axis_product;

static axis_product product_along(const trn_level *fine, bool halved) {
    const int reach = fine->points == TRN_WIDE_BOX ? 2 : 1;
    axis_product self = {0};
    for (int coarse = -reach; coarse <= reach; coarse++)
        for (int tap = 0; tap < (halved ? 4 : 1); tap++)
            for (int other = 0; other < (halved ? 4 : 1); other++) {
                term one = {tap, halved ? 2 * coarse + other - tap : coarse,
                            halved ? fine->spread[tap] * fine->spread[other] : 1};
                if (one.weight == 0 || one.offset < -reach || one.offset > reach)
                    continue;
                for (int x = -reach; x <= reach; x++)
                    one.points[x + 2] = trn_point_at(x, one.offset);
                self.terms[coarse + 2][self.counts[coarse + 2]++] = one;
            }
    return self;
}

/* The stencils of the fine chunks under a coarse one: four rows of three columns. */
typedef struct {
    int32_t stencils[4][3];
} footprint;

static footprint footprint_of(const trn_level *fine, const trn_chunk *chunk) {
    const int32_t *slot = fine->slots + trn_place(fine, fine->halves_x ? 2 * chunk->column - 1 : chunk->column,
                                                  fine->halves_y ? 2 * chunk->y - 2 : chunk->y);
    footprint self = {0};
    for (int row = 0; row < (fine->halves_y ? 4 : 1); row++)
        for (int part = 0; part < (fine->halves_x ? 3 : 1); part++)
            self.stencils[row][part] = fine->chunks[slot[row * fine->pitch + part]].stencil;
    return self;
}

INLINE void galerkin(const trn_level *fine, int reach, const footprint *under, const axis_product *across,
                     const axis_product *down, trn_lanes *weights) {
    _Alignas(64) double rows[5][5][4 * TRN_CHUNK];
    for (int y = 2 - reach; y <= 2 + reach; y++)
        for (int part = 0; part < (fine->halves_x ? 3 : 1); part++)
            EACH_VECTOR(lane) {
                doubles sums[5] = {0};
                for (const term *one = down->terms[y]; one < down->terms[y] + down->counts[y]; one++) {
                    if (!under->stencils[one->tap][part])
                        continue;
                    trn_lanes *stencil = trn_stencil(fine, &(trn_chunk){.stencil = under->stencils[one->tap][part]});
                    UNROLLED
                    for (int x = -reach; x <= reach; x++)
                        if (reach == 2 || one->points[x + 2] < fine->points)
                            sums[x + 2] += one->weight * DOUBLES_AT(stencil[one->points[x + 2]] + lane);
                }
                UNROLLED
                for (int x = 2 - reach; x <= 2 + reach; x++) {
                    DOUBLES_AT(rows[y][x] + part * TRN_CHUNK + lane) = sums[x];
                    DOUBLES_AT(rows[y][x] + 3 * TRN_CHUNK + lane) = (doubles){0};
                }
            }
    for (int x = 2 - reach; x <= 2 + reach; x++)
        EACH_VECTOR(lane) {
            doubles sums[5] = {0};
            for (const term *one = across->terms[x]; one < across->terms[x] + across->counts[x]; one++) {
                UNROLLED
                for (int y = 2 - reach; y <= 2 + reach; y++) {
                    const double *row = rows[y][one->offset + 2];
                    sums[y] += one->weight * (fine->halves_x ? alternate(row + TRN_CHUNK - 2 + one->tap + 2 * lane)
                                                             : DOUBLES_AT(row + lane));
                }
            }
            UNROLLED
            for (int y = -reach; y <= reach; y++)
                DOUBLES_AT(weights[trn_point_at(x - 2, y)] + lane) = sums[y + 2];
        }
}

void TRN_KERNEL(trn_coarsen)(void *sweep, int64_t strip, int worker) {
    (void)worker;
    const trn_level *fine = ((const trn_sweep *)sweep)->level, *coarse = fine->coarser;
    const axis_product across = product_along(fine, fine->halves_x), down = product_along(fine, fine->halves_y);
    shelf stencils = {coarse, &((trn_sweep *)sweep)->stencils};
    footprint under_uniform = {0};
    TRN_EACH_CHUNK(coarse, strip, i) {
        trn_chunk *chunk = &coarse->chunks[i];
        const footprint under = footprint_of(fine, chunk);
        if (memcmp(&under, &under_uniform, sizeof under) == 0) {
            chunk->stencil = stencils.last_uniform;
            continue;
        }
        _Alignas(64) trn_lanes weights[TRN_WIDE_BOX];
        if (fine->points == TRN_WIDE_BOX)
            galerkin(fine, 2, &under, &across, &down, weights);
        else
            galerkin(fine, 1, &under, &across, &down, weights);
        shelve(&stencils, chunk, weights);
        if (chunk->uniform)
            under_uniform = under;
    }
}
