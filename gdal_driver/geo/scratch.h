/* Scratch storage in a file that is made on first use: in CPL_TMPDIR if that is set, else beside an output. */
#ifndef TRN_SCRATCH_H
#define TRN_SCRATCH_H

#include "staging.h"

#include <cpl_vsi.h>

typedef struct {
    const trn_staging *beside;
    VSILFILE *file;
} trn_scratch_file;

/* The `transfer` of a trn_scratch whose data is a trn_scratch_file. */
trn_status trn_scratch_transfer(void *scratch, bool writing, uint64_t offset, void *bytes, size_t count,
                                trn_context *context);

void trn_scratch_close(trn_scratch_file *scratch);

#endif
