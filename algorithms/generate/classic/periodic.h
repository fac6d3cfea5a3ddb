/* The periodic form of spectral synthesis: one tile of noise, filtered in the frequency domain. */
#ifndef TRN_PERIODIC_H
#define TRN_PERIODIC_H

#include "algorithm.h"

enum { TRN_FROM_WHITE, TRN_FROM_PERLIN };
enum { TRN_LONGEST_PERIOD = 16384, TRN_LARGEST_TILE = 1 << 25 };

/* The spectrum is level below this many cycles to a `wavelength`. */
#define TRN_LOWEST_FREQUENCY 0.375

typedef struct {
    uint64_t seed;
    double relief, wavelength, exponent;
    int form, noise;
    int64_t period[2];
} trn_spectral_settings;

trn_status trn_check_period(int64_t width, int64_t height, trn_context *context);

trn_status trn_periodic_fill(const trn_job *job, const trn_spectral_settings *settings, trn_raster piece,
                             trn_context *context);

#endif
