/* Run-time choice among the builds of a kernel. Each *_kernel.c file is compiled once for each
 * instruction set, and names its entry points with TRN_KERNEL. */
#ifndef TRN_CPU_H
#define TRN_CPU_H

typedef enum { TRN_ISA_BASELINE, TRN_ISA_AVX2, TRN_ISA_AVX512 } trn_isa;

/* The widest vector of any build, in 32-bit lanes. Buffers that kernels overrun are padded by it. */
enum { TRN_MAX_LANES = 16 };

trn_isa trn_active_isa(void);

#define TRN_PASTE(name, isa) name##_##isa
#define TRN_KERNEL_FOR(name, isa) TRN_PASTE(name, isa)
#define TRN_KERNEL(name) TRN_KERNEL_FOR(name, TRN_ISA)

#ifdef __x86_64__
#define TRN_DECLARE_KERNEL(result, name, ...) \
    result name##_baseline(__VA_ARGS__);      \
    result name##_avx2(__VA_ARGS__);          \
    result name##_avx512(__VA_ARGS__)
#define TRN_DISPATCH(name) \
    ((__typeof__(&name##_baseline)[]){name##_baseline, name##_avx2, name##_avx512}[trn_active_isa()])
#else
#define TRN_DECLARE_KERNEL(result, name, ...) result name##_baseline(__VA_ARGS__)
#define TRN_DISPATCH(name) name##_baseline
#endif

#endif
