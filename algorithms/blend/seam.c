#include "seam.h"

#include "window.h"

#include <math.h>
#include <stdlib.h>

static trn_status add_stitch(trn_seam *seam, trn_stitch stitch, trn_context *context) {
    if (seam->count == seam->capacity) {
        const size_t capacity = 2 * seam->capacity + 1024;
        if (capacity * sizeof stitch > trn_memory_budget(context))
            return trn_refuse_budget((double)(capacity * sizeof stitch), context);
        trn_stitch *larger = realloc(seam->stitches, capacity * sizeof stitch);
        if (!larger)
            return trn_out_of_memory(context);
        seam->stitches = larger;
        seam->capacity = capacity;
    }
    seam->stitches[seam->count++] = stitch;
    return TRN_OK;
}

/* NaN if the cell is not on the seam. Where the two DEMs only abut, the coarse cells beside it stand in. */
static float misfit_at(trn_raster coarse, trn_raster fine, int x, int y) {
    float sum = 0, count = 0;
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++)
            if (isnan(*trn_cell(fine, column, row)) && !isnan(*trn_cell(coarse, column, row))) {
                sum += *trn_cell(coarse, column, row);
                count++;
            }
    const float below = *trn_cell(coarse, x, y);
    return count == 0 ? NAN : *trn_cell(fine, x, y) - (isnan(below) ? sum / count : below);
}

trn_status trn_trace_seam(trn_seam *seam, trn_raster coarse, trn_raster fine, trn_window cells, trn_context *context) {
    for (int y = cells.y; y < cells.y + cells.height; y++) {
        const float *row = trn_cell(fine, cells.x, y), *above = row - fine.stride, *below = row + fine.stride;
        for (int x = 0; x < cells.width; x++) {
            if (isnan(row[x]) || !isnan(above[x - 1] + above[x] + above[x + 1] + row[x - 1] + row[x + 1] +
                                        below[x - 1] + below[x] + below[x + 1]))
                continue;
            const float misfit = misfit_at(coarse, fine, cells.x + x, y);
            if (isfinite(misfit))
                TRN_TRY(add_stitch(seam, (trn_stitch){cells.x + x, y, misfit}, context));
        }
    }
    return TRN_OK;
}
