#include "portable_math.h"

#include <math.h>

static const double ln2 = 0.69314718055994530942;

double trn_exp(double x) {
    x = fmin(fmax(x, -700), 700);
    const double twos = floor(x / ln2 + 0.5), rest = x - twos * ln2;
    double sum = 1;
    for (int k = 13; k > 0; k--)
        sum = 1 + sum * (rest / k);
    return ldexp(sum, (int)twos);
}

/* log m = 2 atanh((m - 1) / (m + 1)), with m near 1. */
double trn_log(double x) {
    int twos;
    double m = frexp(x, &twos);
    if (m < 0.70710678118654752440) {
        m *= 2;
        twos--;
    }
    const double s = (m - 1) / (m + 1);
    double sum = 0;
    for (int k = 21; k > 0; k -= 2)
        sum = 1.0 / k + sum * (s * s);
    return 2 * s * sum + twos * ln2;
}

double trn_sin(double x) {
    const double half_turns = floor(x / TRN_PI + 0.5), rest = x - half_turns * TRN_PI;
    double sum = 1;
    for (int k = 20; k > 0; k -= 2)
        sum = 1 - sum * (rest * rest / (k * (k + 1)));
    return (fmod(half_turns, 2) == 0 ? rest : -rest) * sum;
}

double trn_cos(double x) {
    return trn_sin(TRN_PI / 2 - fabs(x));
}
