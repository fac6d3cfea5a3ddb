/* The interpreter's lock, progress, Ctrl-C and exceptions. */
#include "engine.h"

#include <time.h>

/* Taking the lock can mean a wait of milliseconds while another thread runs Python. */
static const double seconds_between_turns = 0.05;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool trn_call_enter(trn_call *call) {
    if (!call->raised)
        PyEval_RestoreThread(call->thread);
    return !call->raised;
}

bool trn_call_leave(trn_call *call) {
    call->raised = PyErr_Occurred();
    call->thread = PyEval_SaveThread();
    return !call->raised;
}

static bool on_progress(double done, void *data) {
    trn_call *call = data;
    const bool news = call->progress != Py_None && done > call->told;
    if (now() < call->due && !(news && (done == 0 || done == 1)))
        return !call->raised;
    if (!trn_call_enter(call))
        return false;
    PyObject *answer = PyErr_CheckSignals() == 0 && news ? PyObject_CallFunction(call->progress, "d", done) : NULL;
    const bool stop = answer == Py_False;
    Py_XDECREF(answer);
    call->told = news ? done : call->told;
    call->due = now() + seconds_between_turns;
    return trn_call_leave(call) && !stop;
}

void trn_call_begin(trn_call *call, PyObject *progress) {
    *call = (trn_call){.context = {.progress = on_progress, .progress_data = call},
                       .progress = progress,
                       .told = -1,
                       .due = now() + seconds_between_turns};
    call->thread = PyEval_SaveThread();
}

bool trn_call_end(trn_call *call, trn_status status) {
    PyEval_RestoreThread(call->thread);
    if (call->raised || status == TRN_OK)
        return !call->raised;
    PyObject *errors = PyImport_ImportModule("gdal_terrain._errors");
    PyObject *error =
        errors ? PyObject_CallMethod(errors, "of_status", "iN", status, trn_python_text(call->context.message)) : NULL;
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    Py_XDECREF(errors);
    return false;
}

PyObject *trn_python_text(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace") : Py_NewRef(Py_None);
}
