#include "warped.h"

#include <cpl_string.h>
#include <gdal_alg.h>
#include <gdal_utils.h>
#include <math.h>

/* How far, in source cells, the interpolated projection may stray from the true one. */
static const double tolerance = 0.01;

typedef struct {
    int width, height;
} extent;

/* How many points of an even lattice over one raster fall on the other. */
enum { LATTICE = 16, POINTS = LATTICE * LATTICE };

static int points_inside(void *transformer, bool from_frame, extent from, extent to) {
    double x[POINTS], y[POINTS], z[POINTS] = {0};
    int placed[POINTS] = {0}, inside = 0;
    for (int i = 0; i < POINTS; i++) {
        const int column = i % LATTICE, row = i / LATTICE;
        x[i] = 0.5 + (from.width - 1.0) * column / (LATTICE - 1);
        y[i] = 0.5 + (from.height - 1.0) * row / (LATTICE - 1);
    }
    GDALGenImgProjTransform(transformer, from_frame, POINTS, x, y, z, placed);
    for (int i = 0; i < POINTS; i++)
        inside += placed[i] && x[i] >= 0 && x[i] <= to.width && y[i] >= 0 && y[i] <= to.height;
    return inside;
}

static trn_coverage coverage_of(void *transformer, extent source, extent frame) {
    CPLPushErrorHandler(CPLQuietErrorHandler); /* a point that has no place in the other CRS is only outside */
    const int covered = points_inside(transformer, true, frame, source);
    const bool touches = covered > 0 || points_inside(transformer, false, source, frame) > 0;
    CPLPopErrorHandler();
    return covered == POINTS ? TRN_COVERS_ALL : touches ? TRN_COVERS_PART : TRN_COVERS_NONE;
}

/* The warper heeds a mask band or a nodata value, not both. */
static GDALDatasetH first_band(GDALDatasetH source, bool masked) {
    const char *const words[] = {
        "-of", "VRT", "-b", "1", "-ot", "Float32", "-a_nodata", "none", "-mask", masked ? "mask,1" : "none", NULL};
    GDALTranslateOptions *options = GDALTranslateOptionsNew((char **)words, NULL);
    GDALDatasetH band = GDALTranslate("", source, options, NULL);
    GDALTranslateOptionsFree(options);
    return band;
}

static void *transformer_for(GDALDatasetH source, const trn_frame *frame) {
    double transform[6];
    GDALGetGeoTransform(source, transform);
    OGRSpatialReferenceH crs = frame->crs ? trn_crs_of(source) : NULL;
    void *transformer =
        GDALCreateGenImgProjTransformer4(crs, transform, crs ? frame->crs : NULL, frame->transform, NULL);
    OSRRelease(crs);
    return transformer;
}

GDALDatasetH trn_warped_view(GDALDatasetH source, const trn_frame *frame, GDALResampleAlg resampling,
                             trn_coverage *coverage) {
    void *exact = transformer_for(source, frame);
    if (!exact)
        return NULL;
    const extent size = {frame->grid.width, frame->grid.height};
    *coverage = coverage_of(exact, (extent){GDALGetRasterXSize(source), GDALGetRasterYSize(source)}, size);
    const bool masked = GDALGetMaskFlags(GDALGetRasterBand(source, 1)) != GMF_ALL_VALID;

    GDALWarpOptions *options = GDALCreateWarpOptions();
    options->hSrcDS = first_band(source, masked);
    options->eResampleAlg = resampling;
    options->eWorkingDataType = GDT_Float32;
    options->pfnTransformer = GDALApproxTransform;
    options->pTransformerArg = GDALCreateApproxTransformer(GDALGenImgProjTransform, exact, tolerance);
    GDALApproxTransformerOwnsSubtransformer(options->pTransformerArg, TRUE);
    options->papszWarpOptions = CSLSetNameValue(CSLSetNameValue(NULL, "INIT_DEST", "NO_DATA"), "NUM_THREADS", "1");
    GDALWarpInitDefaultBandMapping(options, 1);
    GDALWarpInitDstNoDataReal(options, NAN);
    if (!masked)
        GDALWarpInitSrcNoDataReal(options, NAN);

    /* The view takes over the transformer, and holds a reference to the band. */
    GDALDatasetH view = NULL;
    if (options->hSrcDS) {
        view = GDALCreateWarpedVRT(options->hSrcDS, size.width, size.height, (double *)frame->transform, options);
        GDALReleaseDataset(options->hSrcDS);
    }
    if (!view)
        GDALDestroyApproxTransformer(options->pTransformerArg);
    GDALDestroyWarpOptions(options);
    return view;
}

CPLErr trn_warped_read(GDALDatasetH view, const trn_frame *frame, trn_raster piece) {
    /* Newer versions of GDAL would warp a large window in one go, with slightly different values. */
    static const char in_one_go[] = "GDAL_VRT_WARP_USE_DATASET_RASTERIO";
    CPLSetThreadLocalConfigOption(in_one_go, "NO");
    const CPLErr result =
        trn_frame_io(frame, GDALGetRasterBand(view, 1), GF_Read, piece.window, piece.cells, GDT_Float32, piece.stride);
    CPLSetThreadLocalConfigOption(in_one_go, NULL);
    return result;
}
