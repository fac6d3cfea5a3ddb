/* Transcendental functions that give the same bits everywhere, which libm's do not. They use only
 * operations that IEEE 754 defines exactly, and are good to about 1e-15. */
#ifndef TRN_PORTABLE_MATH_H
#define TRN_PORTABLE_MATH_H

#define TRN_PI 3.14159265358979323846

double trn_exp(double x);
double trn_log(double x); /* x > 0 */
double trn_sin(double x); /* a few turns at most */
double trn_cos(double x);

static inline double trn_pow(double base, double exponent) {
    return trn_exp(exponent * trn_log(base));
}

#endif
