/* How readily each cell yields: its softness, from the hardness raster and a random grain. */
#ifndef TRN_ROCK_H
#define TRN_ROCK_H

#include "algorithm.h"

typedef struct {
    double grain;
    uint64_t seed;
} trn_rock_settings;

#define TRN_ROCK_PARAMETERS(settings, usual_grain, more_help)                                    \
    {.name = "grain",                                                                            \
     TRN_VALUE(REAL, settings, rock.grain),                                                      \
     .initial = (usual_grain),                                                                   \
     .min = 0,                                                                                   \
     .max = 1,                                                                                   \
     .group = "Ground",                                                                          \
     .help = "How much the ground's strength varies at random from cell to cell" more_help},     \
    {                                                                                            \
        .name = "seed", TRN_VALUE(SEED, settings, rock.seed), .initial = "0", .group = "Ground", \
        .help = "Picks the pattern of the grain"                                                 \
    }

/* Sets a plane of floats, after the bed has been started. Outlets have no softness. */
void trn_rock_start(const trn_tile *tile, const trn_rock_settings *rock, int plane, trn_window cells,
                    const trn_raster *inputs);

#endif
