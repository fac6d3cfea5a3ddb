/* Turning what GDAL says into this library's messages. */
#ifndef TRN_GDAL_ERRORS_H
#define TRN_GDAL_ERRORS_H

#include "terrain/report.h"

/* Keeps GDAL from printing on this thread until trn_gdal_release. Warnings go to the report, if any. */
typedef struct trn_gdal_listener {
    trn_report *report;
    int warnings;
    char failure[512]; /* the first since trn_gdal_forget */
    struct trn_gdal_listener *outer;
} trn_gdal_listener;

void trn_gdal_listen(trn_gdal_listener *listener, trn_report *report);
void trn_gdal_release(trn_gdal_listener *listener);

void trn_gdal_forget(void);
bool trn_gdal_failed(void);

/* Fails with "cannot ACTION 'NAME': " and GDAL's reason. */
trn_status trn_gdal_fail(trn_context *context, trn_status status, const char *action, const char *name);

#endif
