/* Choosing a format and its creation options. */
#ifndef TRN_FORMAT_H
#define TRN_FORMAT_H

#include "terrain/operation.h"

#include <gdal.h>

/* `format` is a driver's name, or NULL to go by the file's extension. The type of lines is GDT_Unknown. */
trn_status trn_choose_format(const char *path, const char *format, GDALDataType type, const trn_list *options,
                             GDALDriverH *driver, trn_context *context);

/* The user's options over the defaults. Release them with CSLDestroy. */
char **trn_creation_options(GDALDriverH driver, GDALDataType type, const trn_list *given, int threads);

#endif
