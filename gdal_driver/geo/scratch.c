#include "scratch.h"

#include <cpl_conv.h>
#include <errno.h>

trn_status trn_scratch_transfer(void *scratch, bool writing, uint64_t offset, void *bytes, size_t count,
                                trn_context *context) {
    trn_scratch_file *self = scratch;
    if (!self->file) {
        const bool elsewhere = CPLGetConfigOption("CPL_TMPDIR", NULL) || !self->beside->folder ||
                               STARTS_WITH(self->beside->folder, "/vsimem/");
        char *path =
            elsewhere ? CPLStrdup(CPLGenerateTempFilename("terrain")) : trn_staging_private(self->beside, "state");
        self->file = VSIFOpenL(path, "w+b");
        if (self->file)
            VSIUnlink(path); /* so that it goes with the process, however that ends */
        CPLFree(path);
    }
    if (!self->file || VSIFSeekL(self->file, offset, SEEK_SET) != 0 ||
        (writing ? VSIFWriteL(bytes, 1, count, self->file) : VSIFReadL(bytes, 1, count, self->file)) != count)
        return trn_fail(context, TRN_WRITE_FAILED, "cannot use a scratch file (CPL_TMPDIR sets its folder): %s",
                        VSIStrerror(errno));
    return TRN_OK;
}

void trn_scratch_close(trn_scratch_file *scratch) {
    if (scratch->file)
        VSIFCloseL(scratch->file);
    scratch->file = NULL;
}
