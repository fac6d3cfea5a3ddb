#include "parallel.h"

#include "support.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

static int core_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

int trn_threads_for(const trn_context *context, double nanoseconds) {
    const double worthwhile = TRN_MIN(nanoseconds / 100e3, TRN_MAX_THREADS);
    if (worthwhile < 2)
        return 1;
    const int wanted = context->threads > 0 ? context->threads : core_count();
    return TRN_CLAMP(wanted, 1, (int)worthwhile);
}

typedef struct {
    trn_task *task;
    void *data;
    int64_t count;
    int threads, joined;
    _Atomic int64_t next_index;
} loop;

/* Helpers join whichever loop is open when they wake, so the caller never waits for one to arrive. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    loop *open;
    atomic_int loops_opened, working;
    bool dismissed;
    int size;
    pthread_t helpers[TRN_MAX_THREADS];
} team;

static _Thread_local team *current_team;

static void work(loop *self, int worker) {
    for (int64_t index = self->next_index++; index < self->count; index = self->next_index++)
        self->task(self->data, index, worker);
}

/* Waking a sleeping thread takes longer than many loops do, so a wait starts with some polling.
 * Returns with the lock held. */
static void await(team *self, const atomic_int *counter, int value, bool equal) {
    for (int polls = 0; polls < 400 && (*counter == value) != equal; polls++)
        sched_yield();
    pthread_mutex_lock(&self->lock);
    while ((*counter == value) != equal)
        pthread_cond_wait(&self->changed, &self->lock);
}

static void announce(team *self) {
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
}

static void *help(void *shared) {
    team *self = shared;
    for (int seen = 0;;) {
        await(self, &self->loops_opened, seen, false);
        seen = self->loops_opened;
        loop *open = self->open && self->open->joined < self->open->threads ? self->open : NULL;
        const int worker = open ? open->joined++ : 0;
        const bool dismissed = self->dismissed;
        self->working += open != NULL;
        pthread_mutex_unlock(&self->lock);
        if (dismissed)
            return NULL;
        if (open) {
            work(open, worker);
            pthread_mutex_lock(&self->lock);
            self->working--;
            announce(self);
        }
    }
}

trn_status trn_with_team(trn_status (*body)(void *data), void *data) {
    if (current_team)
        return body(data);
    team self = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    current_team = &self;
    const trn_status status = body(data);
    current_team = NULL;
    pthread_mutex_lock(&self.lock);
    self.dismissed = true;
    self.loops_opened++;
    announce(&self);
    while (self.size > 0)
        pthread_join(self.helpers[--self.size], NULL);
    return status;
}

void trn_parallel_for(int threads, int64_t count, trn_task *task, void *data) {
    loop shared = {.task = task, .data = data, .count = count, .threads = threads, .joined = 1};
    team *self = current_team;
    if (!self || threads < 2 || count < 2) {
        work(&shared, 0);
        return;
    }
    pthread_mutex_lock(&self->lock);
    self->open = &shared;
    self->loops_opened++;
    announce(self);
    /* A thread that cannot start only leaves more to the others. */
    while (self->size + 1 < TRN_MIN(threads, count) &&
           pthread_create(&self->helpers[self->size], NULL, help, self) == 0)
        self->size++;
    current_team = NULL; /* a loop inside a task runs on that task's thread */
    work(&shared, 0);
    current_team = self;
    pthread_mutex_lock(&self->lock);
    self->open = NULL;
    pthread_mutex_unlock(&self->lock);
    await(self, &self->working, 0, true);
    pthread_mutex_unlock(&self->lock);
}

static pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;

static void take_process_lock(void) {
    pthread_mutex_lock(&process_lock);
}

void trn_unlock_process(void) {
    pthread_mutex_unlock(&process_lock);
}

static void hold_across_forks(void) {
    pthread_atfork(take_process_lock, trn_unlock_process, trn_unlock_process);
}

void trn_lock_process(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hold_across_forks);
    take_process_lock();
}
