/* CUnit, with tests that register themselves: TEST(a_flat_stays_flat) { CHECK(...); } */
#ifndef TRN_HARNESS_H
#define TRN_HARNESS_H

#include <stdbool.h>

void harness_add(const char *name, void (*test)(void));
bool harness_check(bool passed, const char *what, const char *file, int line);
bool harness_check_range(double value, double low, double high, const char *what, const char *file, int line);

/* Names what the following checks are about, for their failure messages. */
void about(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define TEST(name)                                              \
    static void name(void);                                     \
    __attribute__((constructor)) static void add_##name(void) { \
        harness_add(#name, name);                               \
    }                                                           \
    static void name(void)

#define CHECK(condition) harness_check(condition, #condition, __FILE__, __LINE__)
#define CHECK_RANGE(value, low, high) harness_check_range(value, low, high, #value, __FILE__, __LINE__)
#define CHECK_NEAR(value, expected, tolerance) CHECK_RANGE(value, (expected) - (tolerance), (expected) + (tolerance))

#endif
