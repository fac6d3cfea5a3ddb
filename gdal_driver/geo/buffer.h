/* Cells in a caller's memory, of any type and spacing. */
#ifndef TRN_BUFFER_H
#define TRN_BUFFER_H

#include "terrain/grid.h"

#include <gdal.h>

typedef struct {
    void *cells;
    GDALDataType type;
    GSpacing cell_bytes, row_bytes;
} trn_buffer;

static inline trn_buffer trn_buffer_of(void *cells, GDALDataType type, ptrdiff_t stride) {
    const GSpacing size = GDALGetDataTypeSizeBytes(type);
    return (trn_buffer){cells, type, size, stride * size};
}

static inline trn_buffer trn_buffer_at(trn_buffer buffer, int x, int y) {
    buffer.cells = (char *)buffer.cells + y * buffer.row_bytes + x * buffer.cell_bytes;
    return buffer;
}

/* The same rows, last first. */
static inline trn_buffer trn_buffer_flipped(trn_buffer buffer, int height) {
    buffer = trn_buffer_at(buffer, 0, height - 1);
    buffer.row_bytes = -buffer.row_bytes;
    return buffer;
}

/* A view of the buffer as the cells of `window`. It has no cells if the library cannot work in the buffer. */
static inline trn_raster trn_buffer_raster(trn_buffer buffer, trn_window window) {
    const GSpacing size = sizeof(float);
    const bool usable = buffer.type == GDT_Float32 && buffer.cell_bytes == size && buffer.row_bytes % size == 0 &&
                        (uintptr_t)buffer.cells % size == 0;
    return (trn_raster){usable ? (float *)buffer.cells : NULL, (ptrdiff_t)(buffer.row_bytes / size), window};
}

static inline void trn_buffer_copy(trn_buffer from, trn_buffer to, int width, int height) {
    for (int y = 0; y < height; y++)
        GDALCopyWords(trn_buffer_at(from, 0, y).cells, from.type, (int)from.cell_bytes, trn_buffer_at(to, 0, y).cells,
                      to.type, (int)to.cell_bytes, width);
}

#endif
