/* True cell sizes in projections that distort them. Apart from crs.c, so that the driver needs no PROJ. */
#include "crs.h"
#include "gdal_errors.h"

#include <geodesic.h>
#include <math.h>

/* The cell at the middle of `row`: across it, and down it. NaN where the projection has no inverse. */
static trn_spacing measure_cell(const trn_grid *grid, double row, OGRCoordinateTransformationH to_angles,
                                double to_degrees, const struct geod_geodesic *ellipsoid) {
    static const double offsets[4][2] = {{-0.5, 0}, {0.5, 0}, {0, -0.5}, {0, 0.5}};
    double x[4], y[4], lengths[2];
    for (int i = 0; i < 4; i++)
        GDALApplyGeoTransform((double *)grid->transform, grid->width / 2.0 + offsets[i][0], row + offsets[i][1], &x[i],
                              &y[i]);
    if (!OCTTransform(to_angles, 4, x, y, NULL))
        return (trn_spacing){NAN, NAN};
    for (int i = 0; i < 4; i += 2)
        geod_inverse(ellipsoid, y[i] * to_degrees, x[i] * to_degrees, y[i + 1] * to_degrees, x[i + 1] * to_degrees,
                     &lengths[i / 2], NULL, NULL);
    return (trn_spacing){lengths[0], lengths[1]};
}

void trn_crs_measure(OGRSpatialReferenceH crs, trn_grid *grid) {
    if (!crs || grid->ground != TRN_GROUND_PLANE || OSRIsLocal(crs))
        return;
    OGRSpatialReferenceH angles = OSRCloneGeogCS(crs);
    if (!angles)
        return;
    OSRSetAxisMappingStrategy(angles, OAMS_TRADITIONAL_GIS_ORDER);
    OGRCoordinateTransformationH to_angles = OCTNewCoordinateTransformation(crs, angles);
    const double inverse_flattening = OSRGetInvFlattening(crs, NULL);
    struct geod_geodesic ellipsoid;
    geod_init(&ellipsoid, OSRGetSemiMajor(crs, NULL), inverse_flattening ? 1 / inverse_flattening : 0);

    const trn_spacing on_map = trn_grid_spacing(grid, 0);
    for (int i = 0; to_angles && i < TRN_MEASURED_ROWS; i++) {
        const trn_spacing cell = measure_cell(grid, (double)grid->height * i / (TRN_MEASURED_ROWS - 1), to_angles,
                                              OSRGetAngularUnits(angles, NULL) * 180 / M_PI, &ellipsoid);
        grid->measured[i] = cell.x > 0 && cell.y > 0 ? cell : on_map;
        if (fabs(grid->measured[i].x / on_map.x - 1) > 0.01 || fabs(grid->measured[i].y / on_map.y - 1) > 0.01)
            grid->ground = TRN_GROUND_MEASURED;
    }
    OCTDestroyCoordinateTransformation(to_angles);
    OSRRelease(angles);
    trn_gdal_forget();
}
