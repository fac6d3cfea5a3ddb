/* With small pages, faults and TLB misses can take a third of the time of a pass over fresh planes. */
#ifndef TRN_HUGE_PAGES_H
#define TRN_HUGE_PAGES_H

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

/* Advice only: where the system has no such pages, nothing happens. */
static inline void trn_ask_for_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20, skipped = -(uintptr_t)memory % page;
    if (bytes >= skipped + page)
        madvise((char *)memory + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

#endif
