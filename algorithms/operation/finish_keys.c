#include "finish_keys.h"

#include "parameter.h"

#include <math.h>

#define KEY(key, member, ...) \
    { .name = (key), TRN_VALUE(REAL, trn_finish, member), .group = "Finish", .advanced = true, __VA_ARGS__ }

static const trn_parameter parameters[] = {
    KEY("base-height", base_height, .initial = "0", .min = -1e6, .max = 1e6, .unit = "m",
        .help = "Added to every height"),
    KEY("sea-level", sea_level, .initial = "auto", .min = -1e6, .max = 1e6, .unit = "m",
        .help = "Floods lower ground to a flat sea at this height. Auto floods nothing"),
    KEY("max-slope", max_slope, .initial = "auto", .min = 1, .max = 90, .unit = "degrees",
        .help = "Steeper ground is eased to this slope. Auto sets no limit"),
    KEY("voids", voids, .initial = "0", .min = 0, .max = 1,
        .help = "Share of the cells that are nodata, for test data"),
    KEY("void-size", void_size, .initial = "500", .min = 0.001, .max = 1e7, .unit = "m",
        .help = "About how far it is across one void"),
    KEY("sensor-noise", sensor_noise, .initial = "0", .min = 0, .max = 1e4, .unit = "m",
        .help = "Standard deviation of a random error in each cell, for test data"),
    {0},
};

const trn_parameter *trn_finish_parameters(void) {
    return parameters;
}

bool trn_is_finished(const trn_finish *finish) {
    return finish->base_height != 0 || !isnan(finish->sea_level) || finish->max_slope < 90 || finish->voids > 0 ||
           finish->sensor_noise > 0;
}
