/* A heap of items under float keys. Equal keys come out in the order of their items. */
#ifndef TRN_HEAP_H
#define TRN_HEAP_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Bits that sort as the floats do. */
static inline uint32_t trn_float_rank(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 31) | 0x80000000U);
}

static inline float trn_ranked_float(uint32_t rank) {
    const uint32_t bits = rank ^ (((rank >> 31) - 1) | 0x80000000U);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The owner makes room for every entry that it pushes. */
typedef struct {
    uint64_t *entries;
    size_t count;
} trn_heap;

static inline uint64_t trn_heap_entry(float key, uint32_t item) {
    return (uint64_t)trn_float_rank(key) << 32 | item;
}

static inline float trn_entry_key(uint64_t entry) {
    return trn_ranked_float((uint32_t)(entry >> 32));
}

static inline void trn_heap_raise(uint64_t *entries, size_t hole, uint64_t entry) {
    for (; hole > 0 && entry < entries[(hole - 1) / 2]; hole = (hole - 1) / 2)
        entries[hole] = entries[(hole - 1) / 2];
    entries[hole] = entry;
}

static inline void trn_heap_push(trn_heap *heap, float key, uint32_t item) {
    trn_heap_raise(heap->entries, heap->count++, trn_heap_entry(key, item));
}

/* The hole sinks to a leaf without a branch on the keys, and the last entry rises from there (Wegener 1993). */
static inline uint64_t trn_heap_pop(trn_heap *heap) {
    uint64_t *entries = heap->entries;
    const uint64_t least = entries[0];
    const size_t count = --heap->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += entries[child + 1] < entries[child];
        if (child == count)
            break;
        entries[hole] = entries[child];
        hole = child;
    }
    trn_heap_raise(entries, hole, entries[count]);
    return least;
}

#endif
