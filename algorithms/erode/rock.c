#include "rock.h"

#include "bed.h"
#include "field.h"
#include "hash.h"
#include "lattice.h"
#include "window.h"

void trn_rock_start(const trn_tile *tile, const trn_rock_settings *rock, int plane, trn_window cells,
                    const trn_raster *inputs) {
    const trn_anchor anchor = trn_grid_anchor(&tile->job->grid);
    const int64_t left = (int64_t)floor(anchor.column) + cells.x, top = (int64_t)floor(anchor.row);
    const float grain = (float)rock->grain;
    for (int y = cells.y; y < cells.y + cells.height; y++) {
        const uint64_t key = trn_hash(trn_stage_key(rock->seed, -1), top + y);
        const float *hardness = trn_field_row(inputs[TRN_BED_HARDNESS], cells.x, y);
        const uint32_t *bed = trn_state(tile, TRN_BED_PLANE, cells.x, y);
        uint32_t *row = trn_state(tile, plane, cells.x, y);
        for (int x = 0; x < cells.width; x++)
            row[x] = bed[x] & TRN_BED_OUTLET ? 0 : trn_float_bits(1 - trn_field_value(hardness, x, 0));
        for (int x = 0; grain > 0 && x < cells.width; x++) {
            const float draw = (float)(trn_hash(key, left + x) >> 40) * 0x1p-24F;
            row[x] = trn_float_bits(trn_bits_float(row[x]) * (1 - grain * draw));
        }
    }
}
