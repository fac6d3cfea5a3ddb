#include "cli.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 40 };
static const double redraw_seconds = 0.1;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void trn_meter_start(trn_meter *meter, bool quiet, bool forced) {
    const bool on_terminal = isatty(STDERR_FILENO);
    *meter = (trn_meter){.shown = forced || (on_terminal && !quiet), .on_terminal = on_terminal, .started = now()};
    meter->last_drawn = meter->started;
}

void trn_meter_show(trn_meter *meter, double done) {
    const double time = now();
    if (!meter->shown || time - meter->last_drawn < redraw_seconds)
        return;
    meter->last_drawn = time;
    meter->drawn = true;
    if (!meter->on_terminal) {
        fprintf(stderr, "progress %d%%\n", (int)(done * 100));
        return;
    }
    const int filled = (int)(done * BAR_WIDTH);
    fprintf(stderr, "\r[%.*s%*s] %3d%%\033[K", filled, "========================================", BAR_WIDTH - filled,
            "", (int)(done * 100));
    if (done > 0.01) {
        const int left = (int)((time - meter->started) * (1 - done) / done + 0.5);
        fprintf(stderr, "  %d:%02d left", left / 60, left % 60);
    }
}

void trn_meter_end(const trn_meter *meter) {
    if (meter->drawn && meter->on_terminal)
        fputs("\r\033[K", stderr);
}
