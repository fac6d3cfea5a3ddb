#include "land.h"

#include "huge_pages.h"

#include <stdlib.h>

enum { OVERRUN = 4 * TRN_MAX_LANES };

bool trn_land_new(trn_land *land, trn_region region, bool with_mean) {
    const size_t cells = (size_t)region.width * (size_t)region.height + OVERRUN;
    const size_t planes = with_mean ? TRN_LAND_PLANES : TRN_LAND_INHERITED_PLANES;
    float *memory = malloc(cells * planes * sizeof *memory);
    *land = (trn_land){region, .stride = region.width};
    if (memory)
        trn_ask_for_huge_pages(memory, cells * planes * sizeof *memory);
    for (size_t plane = 0; memory && plane < planes; plane++) {
        land->planes[plane] = memory + plane * cells;
        memset(land->planes[plane] + cells - OVERRUN, 0, OVERRUN * sizeof *memory);
    }
    return memory;
}

void trn_land_free(trn_land *land) {
    free(land->planes[0]);
    *land = (trn_land){0};
}

trn_land trn_land_part(const trn_land *land, trn_region region) {
    trn_land part = {region, .stride = land->stride};
    for (int plane = 0; plane < TRN_LAND_PLANES && land->planes[plane]; plane++)
        part.planes[plane] = land->planes[plane] + trn_land_index(land, region.x, region.y);
    return part;
}
