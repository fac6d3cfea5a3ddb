#include "lines.h"

#include "gdal_errors.h"
#include "scene.h"

#include <cpl_string.h>

static trn_status fail(const trn_lines *lines, trn_context *context) {
    return trn_gdal_fail(context, TRN_WRITE_FAILED, "write", lines->name);
}

static bool is_dataset_option(GDALDriverH driver, const char *option) {
    const char *listed = GDALGetMetadataItem(driver, GDAL_DMD_CREATIONOPTIONLIST, NULL);
    CPLXMLNode *root = listed ? CPLParseXMLString(listed) : NULL;
    const size_t length = strcspn(option, "=");
    bool found = false;
    for (const CPLXMLNode *node = root ? root->psChild : NULL; node; node = node->psNext) {
        const char *name = CPLGetXMLValue(node, "name", "");
        found |= strlen(name) == length && EQUALN(name, option, length);
    }
    CPLDestroyXMLNode(root);
    return found;
}

static void add_fields(trn_lines *lines) {
    OGRFeatureDefnH definition = OGR_L_GetLayerDefn(lines->layer);
    for (int i = 0; lines->fields[i].name; i++) {
        const bool real = lines->fields[i].type == TRN_TYPE_REAL;
        OGRFieldDefnH field = OGR_Fld_Create(lines->fields[i].name, real ? OFTReal : OFTInteger);
        if (real) { /* a shapefile's default leaves too few digits before the point */
            OGR_Fld_SetWidth(field, 24);
            OGR_Fld_SetPrecision(field, 4);
        }
        const bool added = OGR_L_CreateField(lines->layer, field, TRUE) == OGRERR_NONE;
        lines->columns[i] = added ? OGR_FD_GetFieldCount(definition) - 1 : -1;
        OGR_Fld_Destroy(field);
        if (!added)
            CPLError(CE_Warning, CPLE_NotSupported, "the format has no place for the field %s", lines->fields[i].name);
    }
    trn_gdal_forget();
}

trn_status trn_lines_create(trn_lines *lines, GDALDriverH driver, const char *path, const trn_list *options,
                            const trn_recipe *recipe, trn_context *context) {
    char **for_dataset = NULL, **for_layer = NULL;
    for (const char *const *option = options->items; *option; option++) {
        char ***list = is_dataset_option(driver, *option) ? &for_dataset : &for_layer;
        *list = CSLAddString(*list, *option);
    }
    if (EQUAL(GDALGetDriverShortName(driver), "CSV") && !CSLFetchNameValue(for_layer, "GEOMETRY"))
        for_layer = CSLSetNameValue(for_layer, "GEOMETRY", "AS_WKT");
    trn_gdal_forget();
    char *name = CPLStrdup(CPLGetBasename(path));
    lines->dataset = GDALCreate(driver, path, 0, 0, 0, GDT_Unknown, for_dataset);
    if (lines->dataset)
        lines->layer = GDALDatasetCreateLayer(lines->dataset, name, lines->frame->crs, wkbLineString, for_layer);
    CPLFree(name);
    CSLDestroy(for_dataset);
    CSLDestroy(for_layer);
    if (!lines->layer)
        return fail(lines, context);
    trn_stamp(lines->layer, recipe);
    add_fields(lines);
    lines->in_transaction = GDALDatasetTestCapability(lines->dataset, ODsCTransactions) &&
                            GDALDatasetStartTransaction(lines->dataset, FALSE) == OGRERR_NONE;
    return TRN_OK;
}

/* Cut at its pinned vertices, in cells, where a tolerance means the same on any grid. */
static OGRGeometryH parts_of(const trn_line *line) {
    OGRGeometryH parts = OGR_G_CreateGeometry(wkbMultiLineString);
    for (size_t first = 0, last = 1; last < line->count; last++) {
        if (!line->vertices[last].pinned && last + 1 < line->count)
            continue;
        OGRGeometryH part = OGR_G_CreateGeometry(wkbLineString);
        const trn_vertex *start = line->vertices + first;
        OGR_G_SetPoints(part, (int)(last - first + 1), &start->x, sizeof *start, &start->y, sizeof *start, NULL, 0);
        OGR_G_AddGeometryDirectly(parts, part);
        first = last;
    }
    return parts;
}

static void move_to_map(const trn_frame *frame, OGRGeometryH line) {
    const double *t = frame->placed ? frame->transform : frame->grid.transform;
    for (int i = 0; i < OGR_G_GetPointCount(line); i++) {
        const double x = OGR_G_GetX(line, i), row = OGR_G_GetY(line, i),
                     y = frame->flipped ? frame->grid.height - row : row;
        OGR_G_SetPoint_2D(line, i, t[0] + x * t[1] + y * t[2], t[3] + x * t[4] + y * t[5]);
    }
}

trn_status trn_lines_write(void *lines, const trn_line *line, trn_context *context) {
    const trn_lines *self = lines;
    trn_gdal_forget();
    OGRGeometryH parts = parts_of(line), merged = trn_simplify_and_merge(parts, line->tolerance);
    OGR_G_DestroyGeometry(parts);
    if (!merged)
        return fail(self, context);
    move_to_map(self->frame, merged);
    OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(self->layer));
    OGR_F_SetGeometryDirectly(feature, merged);
    for (int i = 0; self->fields[i].name; i++)
        if (self->columns[i] >= 0)
            OGR_F_SetFieldDouble(feature, self->columns[i], line->values[i]);
    const OGRErr error = OGR_L_CreateFeature(self->layer, feature);
    OGR_F_Destroy(feature);
    return error != OGRERR_NONE || trn_gdal_failed() ? fail(self, context) : TRN_OK;
}

trn_status trn_lines_finish(trn_lines *lines, trn_context *context) {
    trn_gdal_forget();
    const bool committed = !lines->in_transaction || GDALDatasetCommitTransaction(lines->dataset) == OGRERR_NONE;
    trn_lines_close(lines);
    return !committed || trn_gdal_failed() ? fail(lines, context) : TRN_OK;
}

void trn_lines_close(trn_lines *lines) {
    if (lines->dataset)
        GDALClose(lines->dataset);
    lines->dataset = NULL;
}
