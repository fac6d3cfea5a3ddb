/* A mask that is not on the frame's grid is drawn onto it once, into a compressed raster in memory, so that
 * which cells it covers cannot depend on how the run is tiled. */
#include "mask.h"

#include "gdal_errors.h"
#include "reporting.h"
#include "window.h"

#include <cpl_string.h>
#include <gdal_alg.h>
#include <gdal_utils.h>
#include <math.h>
#include <ogr_api.h>

static bool is_on_grid(GDALDatasetH raster, const trn_frame *frame) {
    if (GDALGetRasterXSize(raster) != frame->grid.width || GDALGetRasterYSize(raster) != frame->grid.height)
        return false;
    double transform[6];
    if (GDALGetGeoTransform(raster, transform) != CE_None || !frame->placed)
        return true;
    const double cell = hypot(transform[1], transform[4]);
    for (int i = 0; i < 6; i++)
        if (fabs(transform[i] - frame->transform[i]) > cell * (i % 3 == 0 ? 1e-3 : 1e-9))
            return false;
    OGRSpatialReferenceH crs = GDALGetSpatialRef(raster);
    return !crs || !frame->crs || OSRIsSame(crs, frame->crs);
}

static trn_status make_canvas(trn_mask *mask, GDALDataType type, trn_context *context) {
    const char *const options[] = {"TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "SPARSE_OK=YES", "BIGTIFF=YES", NULL};
    mask->temporary = CPLStrdup(CPLSPrintf("/vsimem/terrain-mask-%p.tif", (void *)mask));
    mask->aligned = GDALCreate(GDALGetDriverByName("GTiff"), mask->temporary, mask->frame->grid.width,
                               mask->frame->grid.height, 1, type, (char **)options);
    if (!mask->aligned)
        return trn_gdal_fail(context, TRN_NO_MEMORY, "draw", mask->name);
    trn_frame_apply(mask->frame, mask->aligned);
    return TRN_OK;
}

static trn_status warp(trn_mask *mask, trn_context *context) {
    double transform[6];
    if (!mask->frame->placed || GDALGetGeoTransform(mask->source, transform) != CE_None)
        return trn_fail(context, TRN_BAD_INPUT,
                        "the mask '%.300s' is not the size of the DEM, and one of them is not georeferenced",
                        mask->name);
    TRN_TRY(make_canvas(mask, GDALGetRasterDataType(GDALGetRasterBand(mask->source, 1)), context));
    const char *const first_band[] = {"-of", "VRT", "-b", "1", "-mask", "mask,1", NULL};
    const char *const nearest[] = {"-r", "near", "-wo", "SKIP_NOSOURCE=YES", "-novshift", NULL};
    GDALTranslateOptions *selection = GDALTranslateOptionsNew((char **)first_band, NULL);
    GDALWarpAppOptions *options = GDALWarpAppOptionsNew((char **)nearest, NULL);
    GDALDatasetH band = GDALTranslate("", mask->source, selection, NULL);
    const bool done = band && GDALWarp(NULL, mask->aligned, 1, &band, options, NULL);
    if (band)
        GDALClose(band);
    GDALWarpAppOptionsFree(options);
    GDALTranslateOptionsFree(selection);
    return done ? TRN_OK : trn_gdal_fail(context, TRN_BAD_INPUT, "resample", mask->name);
}

/* Every cell that a feature touches is inside, so a road's centre line works too. */
static trn_status rasterize(trn_mask *mask, trn_context *context) {
    TRN_TRY(make_canvas(mask, GDT_Byte, context));
    const char *const options[] = {"ALL_TOUCHED=TRUE", "CHUNKYSIZE=256", NULL};
    for (int i = 0; i < GDALDatasetGetLayerCount(mask->source); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(mask->source, i);
        int band = 1;
        double inside = 1;
        if (OGR_L_GetGeomType(layer) != wkbNone &&
            (GDALRasterizeLayers(mask->aligned, 1, &band, 1, &layer, NULL, NULL, &inside, (char **)options, NULL,
                                 NULL) != CE_None ||
             trn_gdal_failed()))
            return trn_gdal_fail(context, TRN_BAD_INPUT, "place on the DEM the features of", mask->name);
    }
    return TRN_OK;
}

trn_status trn_mask_open(const char *name, const trn_frame *frame, trn_mask *mask, trn_report *report,
                         trn_context *context) {
    *mask = (trn_mask){.name = name, .frame = frame};
    trn_gdal_forget();
    mask->source = GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, NULL, NULL, NULL);
    if (!mask->source)
        return trn_gdal_fail(context, TRN_BAD_INPUT, "open", name);
    trn_gdal_forget();
    const int layers = GDALDatasetGetLayerCount(mask->source);
    if (GDALGetRasterCount(mask->source) == 0 && layers == 0)
        return trn_fail(context, TRN_BAD_INPUT, "the mask '%.300s' has no bands and no layers", name);
    if (GDALGetRasterCount(mask->source) == 0) {
        if (layers > 1)
            trn_report_assumption(report, "all %d layers of the mask count", layers);
        return rasterize(mask, context);
    }
    if (!is_on_grid(mask->source, frame))
        return warp(mask, context);
    mask->aligned = mask->source;
    return TRN_OK;
}

trn_status trn_mask_read(void *mask, trn_raster piece, trn_context *context) {
    const trn_mask *self = mask;
    const trn_window window = piece.window;
    GDALRasterBandH band = GDALGetRasterBand(self->aligned, 1);
    uint8_t *valid = malloc((size_t)trn_cell_count(window));
    if (!valid)
        return trn_out_of_memory(context);
    trn_gdal_forget();
    const bool read =
        trn_frame_io(self->frame, band, GF_Read, window, piece.cells, GDT_Float32, piece.stride) == CE_None &&
        trn_frame_io(self->frame, GDALGetMaskBand(band), GF_Read, window, valid, GDT_Byte, window.width) == CE_None;
    for (ptrdiff_t y = 0; read && y < window.height; y++)
        for (int x = 0; x < window.width; x++)
            piece.cells[y * piece.stride + x] = valid[y * window.width + x] ? piece.cells[y * piece.stride + x] : 0;
    free(valid);
    return read ? TRN_OK : trn_gdal_fail(context, TRN_BAD_INPUT, "read", self->name);
}

void trn_mask_close(trn_mask *mask) {
    if (mask->aligned && mask->aligned != mask->source)
        GDALClose(mask->aligned);
    if (mask->source)
        GDALClose(mask->source);
    if (mask->temporary) {
        VSIUnlink(mask->temporary);
        VSIUnlink(CPLSPrintf("%s.aux.xml", mask->temporary));
    }
    CPLFree(mask->temporary);
    *mask = (trn_mask){0};
}
