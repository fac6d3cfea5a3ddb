/* What the droplet operation and its rounds share. */
#ifndef TRN_DROPLET_H
#define TRN_DROPLET_H

#include "drop_planes.h"

enum { TRN_STEERING_CONTINUOUS, TRN_STEERING_D8 };

typedef struct {
    uint64_t seed;
    double strength, scale;
    int64_t droplets, lifetime;
    double brush;
    int steering;
    double capacity, erosion_rate, deposition_rate, evaporation, gravity, friction, inertia;
    trn_bed_settings bed;
} trn_droplet_settings;

/* Rain falls in rounds. In each, one droplet falls at a hashed place in every block of the map's cells. */
typedef struct {
    double density; /* droplets to a cell, over the run */
    int block;      /* cells a side */
    int64_t rounds;
    double chance;    /* that a block has a droplet in a round */
    int brush_passes; /* over every change */
    int passes;       /* with those that follow over deposits alone, which spread wider than cuts */
} trn_rainfall;

trn_rainfall trn_droplet_rainfall(const trn_grid *grid, const trn_droplet_settings *droplet);

enum { TRN_DROPLET_COUNT = TRN_BED_TALLIES };

trn_status trn_droplet_round(const trn_tile *tile, int64_t round, trn_window cells, trn_window owned,
                             trn_context *context);

#endif
