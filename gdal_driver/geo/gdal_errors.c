#include "gdal_errors.h"

#include "reporting.h"

#include <cpl_error.h>

enum { MOST_WARNINGS = 10 };

static _Thread_local trn_gdal_listener *current;

static void CPL_STDCALL hear(CPLErr severity, CPLErrorNum number, const char *message) {
    (void)number;
    trn_gdal_listener *listener = CPLGetErrorHandlerUserData();
    if (severity >= CE_Failure && !listener->failure[0])
        snprintf(listener->failure, sizeof listener->failure, "%s", message);
    else if (severity == CE_Warning && listener->warnings++ < MOST_WARNINGS)
        trn_report_item(listener->report, "warnings", message);
}

void trn_gdal_listen(trn_gdal_listener *listener, trn_report *report) {
    *listener = (trn_gdal_listener){.report = report, .outer = current};
    current = listener;
    CPLPushErrorHandlerEx(hear, listener);
    CPLSetCurrentErrorHandlerCatchDebug(FALSE);
}

void trn_gdal_release(trn_gdal_listener *listener) {
    CPLPopErrorHandler();
    CPLErrorReset();
    current = listener->outer;
}

void trn_gdal_forget(void) {
    current->failure[0] = '\0';
}

bool trn_gdal_failed(void) {
    return current->failure[0];
}

trn_status trn_gdal_fail(trn_context *context, trn_status status, const char *action, const char *name) {
    const char *reason = trn_gdal_failed() ? current->failure : "GDAL gave no reason";
    return trn_fail(context, status, "cannot %s '%.300s': %s", action, name, reason);
}
