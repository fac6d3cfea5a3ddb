/* info: what the library sees in a DEM. */
#include "algorithm.h"
#include "reporting.h"
#include "support.h"
#include "survey.h"

static const trn_parameter inputs[] = {
    {.name = "input", .type = TRN_TYPE_HEIGHTS, .required = true, .group = "Input", .help = "DEM to describe"},
    {0},
};

static trn_status run(const trn_job *job, const void *settings, trn_report *report, trn_context *context) {
    (void)settings;
    trn_survey survey;
    TRN_TRY(trn_survey_input(job, (int64_t)1 << 32, true, &survey, context));
    const trn_spacing cell = trn_grid_spacing(&job->grid, job->grid.height / 2);
    trn_report_integer(report, "width", job->grid.width);
    trn_report_integer(report, "height", job->grid.height);
    trn_report_real(report, "cell_width_m", cell.x);
    trn_report_real(report, "cell_height_m", cell.y);
    trn_report_flag(report, "sampled", survey.sampled);
    trn_report_integer(report, "valid_cells", survey.valid_cells);
    trn_report_integer(report, "nodata_cells", survey.cells - survey.valid_cells);
    if (survey.valid_cells > 0) {
        trn_report_real(report, "lowest_m", survey.lowest);
        trn_report_real(report, "highest_m", survey.highest);
        trn_report_real(report, "mean_m", survey.mean);
        trn_report_real(report, "deviation_m", survey.deviation);
    }
    return TRN_OK;
}

const trn_operation trn_info = {
    .verb = "info",
    .summary = "Describe a DEM in true metres",
    .help = "Shows a DEM as every other verb will read it: its cell size on the ground, its heights in metres, "
            "its vertical datum, and each assumption made. Above 2^32 cells the figures come from a sample.",
    TRN_EXAMPLES("dem.tif", "--json dem.tif"),
    .inputs = inputs,
    .reach = TRN_REACH_GLOBAL,
    .algorithm = &(const trn_algorithm){.run = run},
};
