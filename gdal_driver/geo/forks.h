/* GDAL keeps one pool of threads for the process. A forked child has the pool without its threads, and would
 * wait for them forever. */
#ifndef TRN_FORKS_H
#define TRN_FORKS_H

#include <stdbool.h>

/* Call this before any fork that matters. */
void trn_watch_forks(void);

bool trn_gdal_has_threads(void);

#endif
