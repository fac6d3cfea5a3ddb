/* A world of rivers: its settings, and the pyramid of lattices that it is refined on.
 *
 * Level L has square cells of 30 * 2^L metres on the generators' plane, with a corner at the origin and rows
 * running south. The root level is solved alone, and each finer one from the level above. */
#ifndef TRN_WORLD_H
#define TRN_WORLD_H

#include "fractal.h"

#include <math.h>

typedef struct {
    uint64_t seed;
    int preset;
    double relief, land, valley_spacing, ruggedness, mountains, plateaus, floodplains, landmass;
} trn_rivers_settings;

/* The smooth random fields, each with a standard deviation of 1, that say what kind of country lies where. */
enum {
    TRN_FIELD_CONTINENT,
    TRN_FIELD_PROVINCE,
    TRN_FIELD_BELT,
    TRN_FIELD_MASSIF, /* drawn out along one strike; the next two give a second strike, and where each holds */
    TRN_FIELD_CROSS_MASSIF,
    TRN_FIELD_STRIKE,
    TRN_FIELD_ROCK,
    TRN_FIELD_SOIL,
    TRN_FIELD_PLATEAU,
    TRN_FIELDS
};

enum { TRN_FINEST_LEVEL = -9 };

typedef struct {
    trn_rivers_settings settings;
    trn_grid ground; /* its size and transform are unused */
    int root;
    bool averaged;        /* above the root, where there is only an outline: give means, and not values at points */
    uint64_t identity[2]; /* for the cache */
    trn_fractal fields[TRN_FIELDS];
    float sea_threshold, mountain_bias, plateau_bias; /* where each field gives its share of the world */
} trn_world;

/* Cells of one level. */
typedef struct {
    int64_t x, y;
    int width, height;
} trn_region;

static inline double trn_level_cell(int level) {
    return ldexp(30, level);
}

/* All but the fields, which take longer. */
void trn_world_begin(trn_world *world, const trn_rivers_settings *settings, const trn_grid *grid);
void trn_world_choose_fields(trn_world *world, trn_fractal_work *work);

trn_grid trn_level_grid(const trn_world *world, int level, trn_region region);

/* Fills one plane for each field. Those of the two that only shape the massif are left as scratch. */
void trn_world_sample(const trn_world *world, int level, trn_region region, float *const *planes, ptrdiff_t stride,
                      trn_fractal_work *work);

#endif
