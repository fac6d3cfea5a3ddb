/* Status codes, and the context that carries a call's resources and its error message. */
#ifndef TERRAIN_CONTEXT_H
#define TERRAIN_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TRN_API extern "C" __attribute__((visibility("default")))
#else
#define TRN_API __attribute__((visibility("default")))
#endif

typedef enum {
    TRN_OK = 0,
    TRN_BAD_REQUEST,   /* an unknown key, a value out of range, options that conflict */
    TRN_BAD_INPUT,     /* a raster or layer that cannot be opened, read or trusted */
    TRN_OUTPUT_EXISTS, /* and overwriting was not asked for */
    TRN_WRITE_FAILED,
    TRN_NO_MEMORY, /* an allocation failed, or the budget is too small */
    TRN_CANCELLED,
    TRN_INTERNAL_ERROR
} trn_status;

/* A zeroed context is valid. One context serves one call at a time. */
typedef struct {
    int threads;          /* 0: every core */
    size_t memory_budget; /* bytes; 0: 2 GiB */
    /* Called on the caller's thread with the share done, 0 to 1. Return false to cancel. */
    bool (*progress)(double done, void *data);
    void *progress_data;
    char message[1024]; /* the cause of the last failure */
} trn_context;

TRN_API const char *trn_version(void);

/* The instruction set that kernels run on: "baseline", "avx2" or "avx512". The environment
 * variable TERRAIN_ISA lowers it. Results do not depend on it. */
TRN_API const char *trn_instruction_set(void);

/* Writes the message and returns `status`. For sources and sinks that fail. */
TRN_API trn_status trn_fail(trn_context *context, trn_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
