/* streams: the channels of a DEM as lines, each running downstream. */
#include "algorithm.h"
#include "channels.h"
#include "reporting.h"
#include "text.h"

#include <stdlib.h>

typedef struct {
    double min_area, simplify, sea_level;
    int split;
} settings;

enum { SPLIT_ORDER, SPLIT_JUNCTION };

static const trn_parameter parameters[] = {
    {.name = "min-area",
     TRN_VALUE(REAL, settings, min_area),
     .initial = "auto",
     .min = 0,
     .max = 1e15,
     .unit = "m2",
     .group = "Streams",
     .help = "Drainage area at which a stream begins. Auto is 500 cells, or fewer on a small grid"},
    {.name = "split",
     TRN_VALUE(CHOICE, settings, split),
     .initial = "order",
     TRN_CHOICES("order", "junction"),
     .group = "Streams",
     .help = "Whether a line ends where its Strahler order does, or at every junction"},
    {.name = "simplify",
     TRN_VALUE(REAL, settings, simplify),
     .initial = "auto",
     .min = 0,
     .max = 1e10,
     .unit = "m",
     .group = "Streams",
     .help = "How far a line may stray from the centres of its cells. Auto is three quarters of a cell"},
    TRN_SEA_LEVEL_PARAMETER(settings, "Streams"),
    {0},
};

enum { ID, NEXT_ID, STRAHLER, AREA, LENGTH, DROP, FIELDS };

static const trn_parameter fields[] = {
    [ID] = {.name = "id", .type = TRN_TYPE_INTEGER, .help = "The line's number, from 1"},
    [NEXT_ID] = {.name = "next_id", .type = TRN_TYPE_INTEGER, .help = "The line that it flows into, or 0"},
    [STRAHLER] = {.name = "strahler", .type = TRN_TYPE_INTEGER, .help = "Its Strahler order"},
    [AREA] = {.name = "area_m2", .type = TRN_TYPE_REAL, .help = "The area that it drains"},
    [LENGTH] = {.name = "length_m", .type = TRN_TYPE_REAL, .help = "Its length on the ground, from cell to cell"},
    [DROP] = {.name = "drop_m", .type = TRN_TYPE_REAL, .help = "How far its water falls"},
    {0},
};

static const trn_parameter inputs[] = {
    {.name = "input", .type = TRN_TYPE_HEIGHTS, .required = true, .group = "Input", .help = "DEM to find streams on"},
    {0},
};

static const trn_parameter outputs[] = {
    {.name = "output",
     .type = TRN_TYPE_VECTOR,
     .fields = fields,
     .required = true,
     .group = "Output",
     .help = "The streams"},
    {0},
};

static double cell_size(const trn_grid *grid) {
    return sqrt(trn_cell_area(grid, grid->height / 2));
}

static trn_status settle(const trn_job *job, void *values, trn_context *context) {
    (void)context;
    settings *streams = values;
    const double cell = cell_size(&job->grid), cells = (double)trn_cell_count(trn_whole(&job->grid));
    if (isnan(streams->min_area))
        streams->min_area = trn_three_figures(fmin(TRN_CLAMP(cells / 500, 10, 500) * cell * cell, 1e15));
    if (isnan(streams->simplify))
        streams->simplify = trn_three_figures(fmin(0.75 * cell, 1e10));
    return TRN_OK;
}

/* Whether the line of a cell runs on through its receiver. */
static bool runs_on(const settings *streams, const trn_channel_cell *cells, const trn_channel_cell *cell) {
    return cell->receiver >= 0 && (streams->split == SPLIT_ORDER ? cells[cell->receiver].order == cell->order
                                                                 : cells[cell->receiver].donors == 1);
}

static bool starts_line(const settings *streams, const trn_channel_cell *cell) {
    return cell->receiver >= 0 && (streams->split == SPLIT_ORDER ? cell->ties : cell->donors) != 1;
}

/* Returns the count of lines. */
static int32_t number_lines(const settings *streams, const trn_channels *channels, int64_t *longest) {
    int32_t count = 0;
    for (trn_channel_cell *first = channels->cells; first < channels->cells + channels->count; first++) {
        if (!starts_line(streams, first))
            continue;
        int64_t length = 2;
        first->line = ++count;
        for (trn_channel_cell *cell = first; runs_on(streams, channels->cells, cell); length++) {
            cell = channels->cells + cell->receiver;
            cell->line = count;
        }
        *longest = TRN_MAX(*longest, length);
    }
    return count;
}

/* A line ends on the first cell of the line that it joins. Returns the count of its vertices. */
static size_t trace(const trn_grid *grid, const trn_channel_cell *cells, const trn_channel_cell *first,
                    trn_vertex *vertices, double *values) {
    size_t count = 0;
    const trn_channel_cell *cell = first;
    for (;; cell = cells + cell->receiver) {
        vertices[count++] = (trn_vertex){cell->x + 0.5, cell->y + 0.5, cell->donors > 1};
        if (cell->line != first->line)
            break;
        values[AREA] = cell->area;
        if (cell->receiver < 0)
            break;
        values[LENGTH] += trn_lengths_at(grid, cell->y).to[cell->direction];
    }
    values[ID] = first->line;
    values[NEXT_ID] = cell->line == first->line ? 0 : cell->line;
    values[STRAHLER] = first->order;
    values[DROP] = (double)first->level - cell->level;
    return count;
}

static trn_status write_lines(trn_sheet *sheet, const settings *streams, const trn_channels *channels, int32_t lines,
                              trn_vertex *vertices, trn_report *report) {
    const trn_job *job = sheet->job;
    double length = 0, highest = 0;
    for (const trn_channel_cell *first = channels->cells; first < channels->cells + channels->count; first++) {
        if (!starts_line(streams, first))
            continue;
        double values[FIELDS] = {0};
        const size_t count = trace(&job->grid, channels->cells, first, vertices, values);
        const trn_line line = {vertices, count, streams->simplify / cell_size(&job->grid), values};
        TRN_TRY(job->outputs[0].take_line(job->outputs[0].data, &line, sheet->context));
        length += values[LENGTH];
        highest = fmax(highest, values[STRAHLER]);
        if (first->line % 256 == 0)
            TRN_TRY(trn_sheet_advance(sheet, 0.3 * 256 / lines));
    }
    trn_report_integer(report, "lines", lines);
    trn_report_real(report, "length_m", length);
    trn_report_integer(report, "highest_order", (int64_t)highest);
    trn_report_sea(report, streams->sea_level, channels->sea_cells);
    if (lines == 0)
        trn_report_item(report, "warnings", "no cell drains as much as min-area, so there are no streams");
    return TRN_OK;
}

static trn_status find_streams(trn_sheet *sheet, const settings *streams, trn_channels *channels, trn_report *report) {
    TRN_TRY(trn_load_heights(sheet, 0.15));
    TRN_TRY(trn_route(sheet, (trn_routing){(float)streams->sea_level}, 0.4));
    TRN_TRY(trn_find_channels(sheet, streams->min_area, 0.15, channels));
    int64_t longest = 1;
    const int32_t lines = number_lines(streams, channels, &longest);
    trn_vertex *vertices = malloc((size_t)longest * sizeof *vertices);
    const trn_status status =
        vertices ? write_lines(sheet, streams, channels, lines, vertices, report) : trn_out_of_memory(sheet->context);
    free(vertices);
    return status;
}

static trn_status run(const trn_job *job, const void *values, trn_report *report, trn_context *context) {
    trn_sheet_plan plan = {.spills = true};
    trn_sheet sheet;
    trn_channels channels = {0};
    trn_plan_network(&job->grid, false, &plan);
    /* Channels take the network's place. About 1 / sqrt(n) of all cells drain n cells or more. */
    const double threshold = ((const settings *)values)->min_area / trn_cell_area(&job->grid, job->grid.height / 2);
    const double expected = (double)trn_cell_count(trn_whole(&job->grid)) / sqrt(fmax(threshold, 1));
    plan.other_bytes = fmax(plan.other_bytes, expected * sizeof *channels.cells);
    trn_status status = trn_sheet_open(&sheet, job, &plan, context);
    if (status == TRN_OK)
        status = find_streams(&sheet, values, &channels, report);
    free(channels.cells);
    trn_sheet_close(&sheet);
    return status;
}

const trn_operation trn_streams = {
    .verb = "streams",
    .summary = "Trace streams as lines, with Strahler order and drainage area",
    .help =
        "Follows the steepest way down from every cell that drains enough area, across depressions and flats, to the "
        "sea, the edge or nodata. Lines run downstream and meet exactly. Their fields are id, next_id, strahler, "
        "area_m2, length_m and drop_m.",
    TRN_EXAMPLES("dem.tif streams.gpkg", "--min-area 50000 --split junction dem.tif reaches.geojson"),
    .parameters = parameters,
    .inputs = inputs,
    .outputs = outputs,
    .reach = TRN_REACH_GLOBAL,
    .algorithm = &(const trn_algorithm){.settings_size = sizeof(settings), .settle = settle, .run = run},
};
