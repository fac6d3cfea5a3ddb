#include "mapping.h"

#include "window.h"

#include <cpl_error.h>
#include <math.h>

void trn_frame_upright(const trn_frame *frame, double transform[6]) {
    memcpy(transform, frame->placed ? frame->transform : frame->grid.transform, sizeof frame->transform);
    if (frame->flipped) {
        transform[3] += frame->grid.height * transform[5];
        transform[5] = -transform[5];
    }
}

static trn_point applied(const double *t, trn_point point) {
    return (trn_point){t[0] + point.x * t[1] + point.y * t[2], t[3] + point.x * t[4] + point.y * t[5]};
}

/* With a vertical part, PROJ would look for geoid grids that only heights need. */
static OGRSpatialReferenceH horizontal(OGRSpatialReferenceH crs) {
    OGRSpatialReferenceH copy = OSRClone(crs);
    OSRDemoteTo2D(copy, NULL);
    OSRSetAxisMappingStrategy(copy, OAMS_TRADITIONAL_GIS_ORDER);
    return copy;
}

bool trn_mapping_open(trn_mapping *mapping, const trn_frame *from, const trn_frame *to) {
    double target[6];
    *mapping = (trn_mapping){0};
    trn_frame_upright(from, mapping->to_map);
    trn_frame_upright(to, target);
    if (to->grid.ground == TRN_GROUND_GEOGRAPHIC) {
        mapping->turn = 2 * M_PI / to->grid.unit;
        mapping->middle = applied(target, (trn_point){to->grid.width / 2.0, 0}).x;
    }
    bool possible = GDALInvGeoTransform(target, mapping->to_cells);
    if (from->crs && to->crs && from->crs != to->crs && !OSRIsSame(from->crs, to->crs)) {
        OGRSpatialReferenceH here = horizontal(from->crs), there = horizontal(to->crs);
        if (!OSRIsSame(here, there)) {
            mapping->projection = OCTNewCoordinateTransformation(here, there);
            possible &= mapping->projection != NULL;
        }
        OSRRelease(here);
        OSRRelease(there);
    }
    return possible;
}

void trn_mapping_close(trn_mapping *mapping) {
    if (mapping->projection)
        OCTDestroyCoordinateTransformation(mapping->projection);
    mapping->projection = NULL;
}

trn_point trn_mapped(const trn_mapping *mapping, trn_point point) {
    point = applied(mapping->to_map, point);
    if (mapping->projection) {
        CPLPushErrorHandler(CPLQuietErrorHandler);
        const bool placed = OCTTransform(mapping->projection, 1, &point.x, &point.y, NULL) && isfinite(point.x);
        CPLPopErrorHandler();
        if (!placed)
            return (trn_point){NAN, NAN};
    }
    if (mapping->turn > 0 && fabs(point.x - mapping->middle) > mapping->turn / 2)
        point.x -= mapping->turn * round((point.x - mapping->middle) / mapping->turn);
    return applied(mapping->to_cells, point);
}

trn_box trn_mapped_box(const trn_mapping *mapping, trn_window window) {
    enum { STEPS = 16 };
    trn_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int row = 0; row <= STEPS; row++)
        for (int column = 0; column <= STEPS; column++) {
            const trn_point point = trn_mapped(mapping, (trn_point){window.x + (double)window.width * column / STEPS,
                                                                    window.y + (double)window.height * row / STEPS});
            box = (trn_box){{fmin(box.least.x, point.x), fmin(box.least.y, point.y)},
                            {fmax(box.most.x, point.x), fmax(box.most.y, point.y)}};
        }
    return box;
}

trn_window trn_box_cells(trn_box box, trn_window bounds) {
    const double slack = 1e-3; /* for the rounding of coordinates */
    const double left = fmax(floor(box.least.x + slack), bounds.x), top = fmax(floor(box.least.y + slack), bounds.y);
    const double right = fmin(ceil(box.most.x - slack), (double)bounds.x + bounds.width);
    const double bottom = fmin(ceil(box.most.y - slack), (double)bounds.y + bounds.height);
    if (right <= left || bottom <= top)
        return (trn_window){0};
    return (trn_window){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}
