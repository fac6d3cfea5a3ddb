/* blend: Poisson editing (Perez, Gangnet and Blake 2003). Inside the region, the result is the surface whose slopes
 * come nearest to the wanted ones, and which meets the base all round. */
#include "algorithm.h"
#include "multigrid_poisson.h"
#include "portable_math.h"
#include "reporting.h"
#include "streaming.h"

#include <math.h>
#include <stdlib.h>

enum { BASE, PATCH, CUTLINE };
enum { REPLACE, MIXED, ADD };

typedef struct {
    int mode;
    double strength, wavelength, feather;
} settings;

static const trn_parameter parameters[] = {
    {.name = "mode",
     TRN_VALUE(CHOICE, settings, mode),
     .initial = "replace",
     TRN_CHOICES("replace", "mixed", "add"),
     .group = "Blending",
     .help = "Take the patch's slopes in place of the base's, the steeper of the two, or their sum"},
    {.name = "strength",
     TRN_VALUE(REAL, settings, strength),
     .initial = "1",
     .min = -100,
     .max = 100,
     .group = "Blending",
     .help = "Multiplies the patch's relief. Below 0, hills become hollows"},
    {.name = "max-wavelength",
     TRN_VALUE(REAL, settings, wavelength),
     .initial = "0",
     .min = 0,
     .max = 1e7,
     .unit = "m",
     .group = "Blending",
     .help = "Above 0, takes only the patch's detail: forms longer than about this stay the base's"},
    {.name = "feather",
     TRN_VALUE(REAL, settings, feather),
     .initial = "0",
     .min = 0,
     .max = 1e7,
     .unit = "m",
     .group = "Blending",
     .help =
         "Eases from the base's slopes to the patch's over this distance inside the rim, which softens a crease there"},
    {0},
};

static const trn_parameter inputs[] = {
    {.name = "base", .type = TRN_TYPE_HEIGHTS, .required = true, .group = "Input", .help = "DEM to paste into"},
    {.name = "patch",
     .type = TRN_TYPE_HEIGHTS,
     .required = true,
     .movable = true,
     .group = "Input",
     .help = "DEM to paste, in any CRS, cell size and height unit"},
    {.name = "cutline",
     .type = TRN_TYPE_MASK,
     .movable = true,
     .group = "Input",
     .help = "Polygons or a mask around the part of the patch to paste, where it lies before it is moved. "
             "By default, all its valid cells"},
    {0},
};

static const trn_parameter outputs[] = {
    {.name = "output", .type = TRN_TYPE_HEIGHTS, .required = true, .group = "Output", .help = "The blended DEM"},
    TRN_PROVENANCE_OUTPUT,
    {0},
};

/* Arrays cover `held`: the box around the region, and one cell more. */
typedef struct {
    const trn_job *job;
    settings settings;
    trn_window held;
    float *base, *patch, *east, *south;
    uint8_t *roles;
    double *values, *source;
    trn_spacing *spacing;
    int64_t pasted;
    double lift; /* the mean step from the patch to the base, around the region */
} paste;

/* Leaves NaN in `piece` outside the region. `mask` has room for as many cells. */
static trn_status read_region(const trn_job *job, trn_raster piece, float *mask, trn_context *context) {
    TRN_TRY(trn_port_read(&job->inputs[PATCH], piece, context));
    if (!trn_port_present(&job->inputs[CUTLINE]))
        return TRN_OK;
    TRN_TRY(trn_port_read(&job->inputs[CUTLINE], trn_packed(mask, piece.window), context));
    for (int64_t i = 0; i < trn_cell_count(piece.window); i++)
        piece.cells[i] = mask[i] != 0 && !isnan(mask[i]) ? piece.cells[i] : NAN;
    return TRN_OK;
}

static trn_status find_region(paste *self, trn_context *context) {
    const trn_job *job = self->job;
    const trn_window extent = trn_overlap(trn_port_extent(&job->inputs[PATCH], &job->grid),
                                          trn_port_extent(&job->inputs[CUTLINE], &job->grid));
    const trn_tiling pieces = trn_cut(extent, TRN_PIECE_WIDTH, TRN_PIECE_HEIGHT);
    float *cells = malloc(2 * (size_t)trn_piece_bytes(&job->grid));
    trn_window box = {0};
    trn_status status = cells ? TRN_OK : trn_out_of_memory(context);
    for (int64_t i = 0; status == TRN_OK && i < pieces.count; i++) {
        const trn_raster piece = trn_packed(cells, trn_piece(&pieces, i));
        status = trn_progress(context, 0.1 * (double)i / (double)pieces.count);
        if (status == TRN_OK)
            status = read_region(job, piece, cells + trn_cell_count(piece.window), context);
        if (status == TRN_OK)
            box = trn_enclosing(box, trn_valued_cells(piece));
    }
    free(cells);
    self->held = box.width ? trn_around(box, 1, trn_whole(&job->grid)) : box;
    return status;
}

static trn_status allocate(paste *self, trn_context *context) {
    const size_t cells = (size_t)trn_cell_count(self->held);
    const bool screened = self->settings.wavelength > 0;
    const double needed = (double)cells * (screened ? 33 : 25) + trn_poisson_bytes((double)cells, (double)cells) +
                          2 * trn_piece_bytes(&self->job->grid);
    if (needed > (double)trn_memory_budget(context)) {
        trn_refuse_budget(needed, context);
        return TRN_NO_MEMORY;
    }
    self->base = malloc(4 * cells * sizeof(float));
    self->values = calloc(cells * (screened ? 2 : 1), sizeof(double));
    self->roles = calloc(cells, 1);
    self->spacing = malloc((size_t)self->held.height * sizeof *self->spacing);
    if (!self->base || !self->values || !self->roles || !self->spacing)
        return trn_out_of_memory(context);
    self->patch = self->base + cells;
    self->east = self->patch + cells;
    self->south = self->east + cells;
    self->source = screened ? self->values + cells : NULL;
    for (int y = 0; y < self->held.height; y++)
        self->spacing[y] = trn_grid_spacing(&self->job->grid, self->held.y + y);
    return TRN_OK;
}

/* A patch fills voids of the base, unless it is only added to it. */
static trn_status load(paste *self, trn_context *context) {
    const trn_port *ports = self->job->inputs;
    const bool cut = trn_port_present(&ports[CUTLINE]);
    float *mask = self->east;
    TRN_TRY(trn_port_read(&ports[BASE], trn_packed(self->base, self->held), context));
    TRN_TRY(trn_port_read(&ports[PATCH], trn_packed(self->patch, self->held), context));
    if (cut)
        TRN_TRY(trn_port_read(&ports[CUTLINE], trn_packed(mask, self->held), context));
    for (int64_t i = 0; i < trn_cell_count(self->held); i++) {
        const bool ground = isfinite(self->base[i]);
        self->patch[i] = isfinite(self->patch[i]) ? self->patch[i] * (float)self->settings.strength : NAN;
        const bool inside = !isnan(self->patch[i]) && (!cut || (mask[i] != 0 && !isnan(mask[i]))) &&
                            (ground || self->settings.mode != ADD);
        self->roles[i] = inside ? TRN_CELL_FREE : ground ? TRN_CELL_FIXED : TRN_CELL_ABSENT;
        self->pasted += inside;
    }
    return TRN_OK;
}

static float or_else(float value, float otherwise) {
    return isnan(value) ? otherwise : value;
}

/* Leaves in `values` each cell's distance from the base that stays, by two sweeps over eight neighbours. */
static void measure_depths(paste *self) {
    const int width = self->held.width, height = self->held.height;
    for (int64_t i = 0; i < trn_cell_count(self->held); i++)
        self->values[i] = self->roles[i] == TRN_CELL_FIXED ? 0 : INFINITY;
    for (int step = 1; step >= -1; step -= 2)
        for (int row = 0; row < height; row++) {
            const int y = step > 0 ? row : height - 1 - row;
            const trn_spacing cell = self->spacing[y];
            const double diagonal = sqrt(cell.x * cell.x + cell.y * cell.y);
            double *here = self->values + (ptrdiff_t)y * width;
            const double *before = row ? here - (ptrdiff_t)step * width : here;
            for (int column = 0; column < width; column++) {
                const int x = step > 0 ? column : width - 1 - column;
                const int behind = column ? x - step : x, ahead = column + 1 < width ? x + step : x;
                const double straight = TRN_MIN(here[behind] + cell.x, before[x] + cell.y);
                const double least = TRN_MIN(straight, TRN_MIN(before[behind], before[ahead]) + diagonal);
                here[x] = TRN_MIN(here[x], least);
            }
        }
}

static float feathered(const paste *self, ptrdiff_t i, float wanted, float base) {
    if (self->settings.feather == 0 || self->values[i] >= self->settings.feather || isnan(base))
        return wanted;
    const float t = (float)(self->values[i] / self->settings.feather);
    return base + (wanted - base) * t * t * (3 - 2 * t);
}

/* Where the patch has no slope, as over its own edge, the base's stands. The steeper of two is chosen by the whole
 * gradient, since a choice on each axis would draw the axes into the ground. */
static void set_guidance(paste *self) {
    const int width = self->held.width, height = self->held.height, mode = self->settings.mode;
    for (int y = 0; y < height; y++) {
        const float aspect = (float)(self->spacing[y].x / self->spacing[y].y);
        for (int x = 0; x < width; x++) {
            const ptrdiff_t i = (ptrdiff_t)y * width + x, east = i + (x + 1 < width),
                            south = y + 1 < height ? i + width : i;
            const float base[2] = {self->base[east] - self->base[i], self->base[south] - self->base[i]};
            const float patch[2] = {self->patch[east] - self->patch[i], self->patch[south] - self->patch[i]};
            const bool steeper_base = mode == MIXED && base[0] * base[0] + base[1] * base[1] * aspect * aspect >
                                                           patch[0] * patch[0] + patch[1] * patch[1] * aspect * aspect;
            float wanted[2];
            for (int axis = 0; axis < 2; axis++)
                wanted[axis] = mode == ADD    ? base[axis] + or_else(patch[axis], 0)
                               : steeper_base ? base[axis]
                                              : or_else(patch[axis], base[axis]);
            self->east[i] = feathered(self, i, wanted[0], base[0]);
            self->south[i] = feathered(self, i, wanted[1], base[1]);
        }
    }
}

static double pasted_height(const paste *self, ptrdiff_t i) {
    return (double)self->patch[i] + (self->settings.mode == ADD ? self->base[i] : 0);
}

/* Over the region's rim or, if it has none, over all of it, which then keeps the base's mean height. */
static double mean_step(const paste *self) {
    const int width = self->held.width, height = self->held.height;
    double sums[2] = {0}, counts[2] = {0};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const ptrdiff_t i = (ptrdiff_t)y * width + x;
            const ptrdiff_t near[4] = {i - (x > 0), i + (x + 1 < width), y > 0 ? i - width : i,
                                       y + 1 < height ? i + width : i};
            if (self->roles[i] != TRN_CELL_FREE)
                continue;
            float ground = self->base[i];
            bool rim = false;
            for (int d = 0; d < 4; d++)
                if (self->roles[near[d]] == TRN_CELL_FIXED) {
                    rim = true;
                    ground = or_else(ground, self->base[near[d]]);
                }
            sums[rim] += isfinite(ground) ? ground - pasted_height(self, i) : 0;
            counts[rim] += isfinite(ground);
        }
    return counts[1] > 0 ? sums[1] / counts[1] : sums[0] / fmax(counts[0], 1);
}

/* Screening pulls the result towards the base, and halves the patch's forms at the given wavelength. */
static trn_status solve(paste *self, trn_context *context) {
    const double wavenumber = self->source ? 2 * TRN_PI / fmax(self->settings.wavelength, 1e-6) : 0;
    self->lift = mean_step(self);
    if (self->settings.feather > 0)
        measure_depths(self);
    set_guidance(self);
    for (int64_t i = 0; i < trn_cell_count(self->held); i++) {
        const bool ground = isfinite(self->base[i]);
        self->values[i] = self->roles[i] == TRN_CELL_FREE ? pasted_height(self, i) + self->lift
                          : ground                        ? self->base[i]
                                                          : 0;
        if (self->source)
            self->source[i] = -wavenumber * wavenumber * (ground ? self->base[i] : self->values[i]);
    }
    const trn_poisson problem = {self->held.width,  self->held.height,    self->spacing,
                                 self->roles,       self->values,         self->east,
                                 self->south,       self->source,         wavenumber * wavenumber,
                                 .tolerance = 1e-7, .progress_from = 0.2, .progress_to = 0.8};
    return trn_solve_poisson(&problem, NULL, context);
}

static trn_status make_piece(void *data, trn_raster heights, trn_raster codes, trn_context *context) {
    const paste *self = data;
    const trn_port *ports = self->job->inputs;
    const trn_window all = heights.window, cells = trn_overlap(all, self->held);
    const float kept = ports[BASE].invented ? TRN_INVENTED : TRN_MEASURED;
    const float pasted = ports[BASE].invented || ports[PATCH].invented ? TRN_INVENTED : TRN_ADJUSTED;
    TRN_TRY(trn_port_read(&ports[BASE], heights, context));
    for (int y = 0; codes.cells && y < all.height; y++)
        for (int x = 0; x < all.width; x++)
            codes.cells[y * codes.stride + x] = isnan(heights.cells[y * heights.stride + x]) ? NAN : kept;
    for (int y = cells.y; y < cells.y + cells.height; y++)
        for (int x = cells.x; x < cells.x + cells.width; x++) {
            const ptrdiff_t i = (ptrdiff_t)(y - self->held.y) * self->held.width + x - self->held.x;
            if (self->roles[i] != TRN_CELL_FREE)
                continue;
            *trn_cell(heights, x, y) = (float)self->values[i];
            if (codes.cells)
                *trn_cell(codes, x, y) = pasted;
        }
    return TRN_OK;
}

static trn_status blend(paste *self, trn_report *report, trn_context *context) {
    TRN_TRY(find_region(self, context));
    if (self->held.width == 0)
        return trn_fail(context, TRN_BAD_INPUT, "there is nothing to paste: the patch has no valid cell on the base%s",
                        trn_port_present(&self->job->inputs[CUTLINE]) ? " inside the cutline" : "");
    TRN_TRY(allocate(self, context));
    TRN_TRY(load(self, context));
    TRN_TRY(solve(self, context));
    TRN_TRY(trn_write_pieces(self->job, make_piece, self, 0.8, context));
    trn_report_integer(report, "pasted_cells", self->pasted);
    trn_report_real(report, "lift_m", self->lift);
    return TRN_OK;
}

static trn_status run(const trn_job *job, const void *values, trn_report *report, trn_context *context) {
    paste self = {job, *(const settings *)values};
    const trn_status status = blend(&self, report, context);
    free(self.base);
    free(self.values);
    free(self.roles);
    free(self.spacing);
    return status;
}

const trn_operation trn_blend = {
    .verb = "blend",
    .summary = "Paste a landform from one DEM into another, without a seam",
    .help = "The patch keeps its slopes, and is lifted and warped as little as will make it meet the base all round. "
            "It is pasted where it lies, or moved, turned and scaled. Cells of the base outside the region keep their "
            "bits. Memory follows the box around the region.",
    TRN_EXAMPLES("dem.tif lidar.tif updated.tif",
                 "--at 501200,4999000 --rotate 30 --scale 1.5 dem.tif lidar.tif moved.tif",
                 "--mode add --max-wavelength 200 --strength 0.3 dem.tif TERRAIN:method=fbm rough.tif"),
    .parameters = parameters,
    .inputs = inputs,
    .outputs = outputs,
    .reach = TRN_REACH_GLOBAL,
    .algorithm = &(const trn_algorithm){.settings_size = sizeof(settings), .run = run},
};
