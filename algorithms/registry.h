/* Finding operations by name. */
#ifndef TRN_REGISTRY_H
#define TRN_REGISTRY_H

#include "terrain/operation.h"

/* A NULL method gives the verb's default. */
trn_status trn_find_operation(const char *verb, const char *method, const trn_operation **operation,
                              trn_context *context);

#endif
