#include "cpu.h"

#include "terrain/context.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {"baseline", "avx2", "avx512"};

static trn_isa supported_isa(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        return TRN_ISA_AVX512;
    if (__builtin_cpu_supports("avx2"))
        return TRN_ISA_AVX2;
#endif
    return TRN_ISA_BASELINE;
}

trn_isa trn_active_isa(void) {
    static atomic_int chosen = -1;
    if (chosen < 0) {
        const char *wanted = getenv("TERRAIN_ISA");
        int isa = (int)supported_isa();
        for (int lower = 0; wanted && lower < isa; lower++)
            if (strcmp(wanted, names[lower]) == 0)
                isa = lower;
        chosen = isa;
    }
    return (trn_isa)chosen;
}

const char *trn_instruction_set(void) {
    return names[trn_active_isa()];
}
