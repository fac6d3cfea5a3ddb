/* The parallel loop. No thread outlives the call into the library that made it, so a forked child is safe. */
#ifndef TRN_PARALLEL_H
#define TRN_PARALLEL_H

#include "terrain/context.h"

enum { TRN_MAX_THREADS = 256 };

/* `worker` is below the loop's thread count, and no two tasks run at once with the same one. */
typedef void trn_task(void *data, int64_t index, int worker);

/* How many threads to use for work that takes one thread about this long. Small work gets one,
 * because starting a thread costs tens of microseconds. */
int trn_threads_for(const trn_context *context, double nanoseconds);

/* Loops inside `body` share helper threads, which start when first needed and end with it. */
trn_status trn_with_team(trn_status (*body)(void *data), void *data);

/* Outside trn_with_team, and inside another loop, it runs on the calling thread alone. */
void trn_parallel_for(int threads, int64_t count, trn_task *task, void *data);

/* One lock for the little state that the whole process shares. A fork waits until it is free. */
void trn_lock_process(void);
void trn_unlock_process(void);

#endif
