/* flow: the area that drains through each cell, the way that it goes, and the basin that it belongs to. */
#include "algorithm.h"
#include "dispersal.h"
#include "network.h"
#include "reporting.h"

#include <stdatomic.h>

typedef struct {
    double exponent; /* 0 for D8 */
    double sea_level;
} settings;

enum { DEM, WEIGHTS };
enum { AREA_MAP, DIRECTION_MAP, BASIN_MAP };

static const trn_parameter d8_parameters[] = {TRN_SEA_LEVEL_PARAMETER(settings, "Flow"), {0}};

static const trn_parameter mfd_parameters[] = {
    {.name = "exponent",
     TRN_VALUE(REAL, settings, exponent),
     .initial = "1.1",
     .min = 0.1,
     .max = 100,
     .group = "Flow",
     .help = "Neighbours share water by this power of their slopes. The higher, the less it spreads"},
    TRN_SEA_LEVEL_PARAMETER(settings, "Flow"),
    {0},
};

static const trn_parameter inputs[] = {
    {.name = "input", .type = TRN_TYPE_HEIGHTS, .required = true, .group = "Input", .help = "DEM to route water over"},
    {.name = "weights",
     .type = TRN_TYPE_FIELD,
     .min = 0,
     .max = 1e12,
     .group = "Input",
     .help = "A raster that multiplies each cell's area, such as runoff in metres a year; 1 where it has no value"},
    {0},
};

static const trn_parameter outputs[] = {
    {.name = "output",
     .type = TRN_TYPE_FIELD,
     .unit = "m2",
     .required = true,
     .group = "Output",
     .help = "The area that drains through each cell"},
    {.name = "direction-map",
     .type = TRN_TYPE_CODES,
     .group = "Output",
     .help = "The steepest way down: 1 is east, then 2, 4 and on to 128 clockwise; 0 where water leaves the land"},
    {.name = "basin-map",
     .type = TRN_TYPE_LABELS,
     .group = "Output",
     .help = "The drainage basins of those directions, numbered from 1; 0 is the sea"},
    {0},
};

/* Areas are not negative, so their bits sort as they do. */
typedef struct {
    atomic_int largest_bits;
    _Atomic int64_t sea_cells;
} findings;

static void supply(const trn_block *block, void *data, double *totals) {
    (void)data;
    trn_supply_areas(block, WEIGHTS, totals);
}

static void write_rows(const trn_block *block, findings *found, const double *totals, ptrdiff_t stride) {
    int32_t largest = 0, sea_cells = 0;
    for (int y = 0, width = block->cells.width; y < block->cells.height; y++, totals += stride) {
        const uint8_t *directions = trn_block_row(block, TRN_DIRECTION, y);
        float values[TRN_BLOCK];
        for (int x = 0; x < width; x++) {
            const float area = (float)totals[x];
            int32_t bits;
            memcpy(&bits, &area, sizeof bits);
            largest = TRN_MAX(largest, bits & -(directions[x] != TRN_VOID));
            sea_cells += directions[x] == TRN_SEA;
            values[x] = directions[x] == TRN_VOID ? NAN : area;
        }
        trn_block_output(block, AREA_MAP, y, values);
        for (int x = 0; block->outputs[DIRECTION_MAP].cells && x < width; x++)
            values[x] = directions[x] < TRN_NEIGHBOURS ? (float)(1 << directions[x])
                        : directions[x] == TRN_VOID    ? NAN
                                                       : 0;
        trn_block_output(block, DIRECTION_MAP, y, values);
    }
    found->sea_cells += sea_cells;
    for (int seen = 0; seen < largest && !atomic_compare_exchange_weak(&found->largest_bits, &seen, largest);)
        continue;
}

static void take(const trn_block *block, void *found, const double *totals) {
    write_rows(block, found, totals, TRN_BLOCK);
}

static void start_dispersal(const trn_block *block, void *data) {
    double *totals = block->work;
    supply(block, data, totals);
    for (int y = 0; y < block->cells.height; y++)
        memcpy(trn_block_row(block, TRN_DISPERSED, y), totals + y * TRN_BLOCK,
               (size_t)block->cells.width * sizeof *totals);
}

static void finish_dispersal(const trn_block *block, void *found) {
    write_rows(block, found, trn_block_row(block, TRN_DISPERSED, 0), block->sheet->stride);
}

static trn_status map_flow(trn_sheet *sheet, trn_network *network, const settings *flow, trn_report *report) {
    const unsigned maps = TRN_BIT(AREA_MAP) | TRN_BIT(DIRECTION_MAP);
    const bool basins = trn_port_present(&sheet->job->outputs[BASIN_MAP]);
    findings found = {0};
    sheet->weight = basins ? 0.8 : 1;
    TRN_TRY(trn_load_heights(sheet, 0.15));
    TRN_TRY(trn_route(sheet, (trn_routing){(float)flow->sea_level}, 0.45));
    TRN_TRY(trn_network_open(network, sheet));
    if (flow->exponent > 0) {
        TRN_TRY(trn_sheet_pass(sheet, &(trn_pass){start_dispersal, .inputs = TRN_BIT(WEIGHTS)}, NULL));
        TRN_TRY(trn_disperse(sheet, (float)flow->exponent, 0.3));
        TRN_TRY(trn_sheet_pass(sheet, &(trn_pass){finish_dispersal, .outputs = maps, .share = 0.1}, &found));
    } else {
        TRN_TRY(trn_accumulate(
            network, &(trn_sum){supply, take, {.inputs = TRN_BIT(WEIGHTS), .outputs = maps, .share = 0.4}}, &found));
    }
    const int32_t bits = found.largest_bits;
    float largest;
    memcpy(&largest, &bits, sizeof largest);
    trn_report_real(report, "largest_area_m2", largest);
    trn_report_sea(report, flow->sea_level, found.sea_cells);
    int64_t count = 0;
    if (basins) {
        TRN_TRY(trn_write_basins(network, BASIN_MAP, 0.25, &count));
        trn_report_integer(report, "basins", count);
    }
    return TRN_OK;
}

static trn_status run(const trn_job *job, const void *values, trn_report *report, trn_context *context) {
    const settings *flow = values;
    trn_sheet_plan plan = {.spills = true};
    trn_sheet sheet;
    trn_network network = {0};
    trn_plan_network(&job->grid, false, &plan);
    if (flow->exponent > 0)
        trn_plan_dispersal(&job->grid, &plan);
    trn_status status = trn_sheet_open(&sheet, job, &plan, context);
    if (status == TRN_OK)
        status = map_flow(&sheet, &network, flow, report);
    trn_network_close(&network);
    trn_sheet_close(&sheet);
    return status;
}

static const trn_algorithm algorithm = {.settings_size = sizeof(settings), .run = run};

const trn_operation trn_flow_d8 = {
    .verb = "flow",
    .method = "d8",
    .summary = "Map drainage area, with water taking the steepest way down",
    .help = "Each cell sends all its water to one of eight neighbours. Water crosses depressions and flats, so the DEM "
            "need not be drained first, and ends at the sea, the edge or nodata. Works on any size within the memory "
            "budget.",
    TRN_EXAMPLES("dem.tif area.tif", "--direction-map d8.tif --basin-map basins.tif dem.tif upstream.tif"),
    .parameters = d8_parameters,
    .inputs = inputs,
    .outputs = outputs,
    .reach = TRN_REACH_GLOBAL,
    .algorithm = &algorithm,
};

const trn_operation trn_flow_mfd = {
    .verb = "flow",
    .method = "mfd",
    .summary = "Map drainage area, with water spreading in multiple directions",
    .help =
        "Each cell shares its water among all its lower neighbours, which suits hillslopes, fans and wetness indices. "
        "Water crosses depressions and flats, and ends at the sea, the edge or nodata.",
    TRN_EXAMPLES("--method mfd dem.tif area.tif", "--method mfd --exponent 4 dem.tif narrower.tif"),
    .parameters = mfd_parameters,
    .inputs = inputs,
    .outputs = outputs,
    .reach = TRN_REACH_GLOBAL,
    .algorithm = &algorithm,
};
