/* The keys that every generator takes. trn_finish_parameters is their table. */
#ifndef TRN_FINISH_KEYS_H
#define TRN_FINISH_KEYS_H

#include <stdbool.h>

typedef struct {
    double base_height;
    double sea_level; /* NaN: nothing is flooded */
    double max_slope; /* NaN or 90: no limit */
    double voids, void_size, sensor_noise;
} trn_finish;

/* Whether the heights are other than the generator's own. */
bool trn_is_finished(const trn_finish *finish);

#endif
