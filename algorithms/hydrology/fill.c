/* drain by filling: each depression is raised to the level at which it spills. */
#include "drain.h"

typedef struct {
    double min_slope;
} settings;

static const trn_parameter parameters[] = {TRN_MIN_SLOPE_PARAMETER(settings), {0}};

static trn_status run(const trn_job *job, const void *values, trn_report *report, trn_context *context) {
    trn_sheet_plan plan = {.spills = true};
    trn_sheet sheet;
    trn_plan_drain(&job->grid, &plan);
    trn_status status = trn_sheet_open(&sheet, job, &plan, context);
    if (status == TRN_OK)
        status = trn_load_heights(&sheet, 0.25);
    if (status == TRN_OK)
        status = trn_finish_drain(&sheet, ((const settings *)values)->min_slope, TRN_HEIGHT, 0.75, report);
    trn_sheet_close(&sheet);
    return status;
}

const trn_operation trn_drain_fill = {
    .verb = "drain",
    .method = "fill",
    .summary = "Fill depressions to the level at which they spill",
    .help = "Raises each depression just enough that water can leave it for the edge of the grid or for nodata. "
            "Every other cell keeps its bits. Works on any size within the memory budget.",
    TRN_EXAMPLES("dem.tif filled.tif", "--fill-map ponds.tif dem.tif level.tif",
                 "--min-slope 0.01 dem.tif sloping.tif"),
    .parameters = parameters,
    .inputs = trn_drain_inputs,
    .outputs = trn_drain_outputs,
    .reach = TRN_REACH_GLOBAL,
    .any_height_unit = true,
    .algorithm = &(const trn_algorithm){.settings_size = sizeof(settings), .run = run},
};
