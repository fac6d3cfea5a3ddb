#include "forks.h"

#include <pthread.h>

static bool forked;

static void note_fork(void) {
    forked = true;
}

static void watch(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

void trn_watch_forks(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch);
}

bool trn_gdal_has_threads(void) {
    return !forked;
}
