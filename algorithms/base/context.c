#include "support.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

const char *trn_version(void) {
    return TRN_VERSION;
}

trn_status trn_fail(trn_context *context, trn_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    return status;
}

trn_status trn_progress(trn_context *context, double done) {
    if (context->progress && !context->progress(done, context->progress_data))
        return trn_fail(context, TRN_CANCELLED, "cancelled");
    return TRN_OK;
}

size_t trn_memory_budget(const trn_context *context) {
    return context->memory_budget ? context->memory_budget : (size_t)2 << 30;
}

trn_status trn_refuse_budget(double needed_bytes, trn_context *context) {
    return trn_fail(context, TRN_NO_MEMORY, "this run needs %.0f MiB of working memory, and has %.0f MiB",
                    ceil(needed_bytes / 0x1p20), floor((double)trn_memory_budget(context) / 0x1p20));
}
