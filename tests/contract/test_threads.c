/* Threads change nothing, whether they are inside a run or share one recipe. */
#include "fixtures.h"

#include <pthread.h>

TEST(one_two_and_seven_threads_give_the_same_bits) {
    EACH_OPERATION(operation) {
        about("%s %s", operation->verb, operation->method ? operation->method : "");
        trn_context context = {.threads = 1};
        trial alone = new_trial(operation, operation->inputs ? 640 : 2100, 600);
        CHECK(trn_run(&alone.job, NULL, &context) == TRN_OK);
        for (context.threads = 2; context.threads <= 7; context.threads += 5) {
            trial shared = trial_for_window(&alone, alone.job.window);
            CHECK(trn_run(&shared.job, NULL, &context) == TRN_OK);
            CHECK(same_outputs(&alone, &shared));
            free_trial(&shared);
        }
        free_trial(&alone);
    }
}

static void *run_trial(void *self) {
    trn_context context = {0};
    return trn_run(&((trial *)self)->job, NULL, &context) == TRN_OK ? self : NULL;
}

TEST(sixteen_callers_share_one_recipe) {
    enum { CALLERS = 16 };
    EACH_OPERATION(operation) {
        trial model = new_trial(operation, 90, 70), calls[CALLERS];
        pthread_t threads[CALLERS];
        for (int i = 0; i < CALLERS; i++) {
            calls[i] = trial_for_window(&model, model.job.window);
            CHECK(pthread_create(&threads[i], NULL, run_trial, &calls[i]) == 0);
        }
        CHECK(run_trial(&model));
        for (int i = 0; i < CALLERS; i++) {
            void *result;
            pthread_join(threads[i], &result);
            CHECK(result && same_outputs(&model, &calls[i]));
            free_trial(&calls[i]);
        }
        free_trial(&model);
    }
}
