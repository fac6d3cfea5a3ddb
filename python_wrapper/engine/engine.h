/* gdal_terrain._engine: the library, as Python calls it. _engine.pyi describes its functions. */
#ifndef TRN_ENGINE_H
#define TRN_ENGINE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "array.h"

/* One call into the library, which runs without the interpreter's lock and takes it back for callbacks. */
typedef struct {
    trn_context context;
    PyThreadState *thread;
    PyObject *progress; /* borrowed; None for no one */
    double told;        /* the share last reported */
    double due;         /* when the interpreter is next given a turn, in seconds */
    bool raised;        /* a callback did; its exception waits in the thread's state */
} trn_call;

void trn_call_begin(trn_call *call, PyObject *progress);

/* Returns false, with an exception set, if the run failed. */
bool trn_call_end(trn_call *call, trn_status status);

/* These surround a callback. There is none once one has raised. Each returns whether all is well. */
bool trn_call_enter(trn_call *call);
bool trn_call_leave(trn_call *call);

/* Text from the library, which may quote file names or be cut inside a character. NULL gives None. */
PyObject *trn_python_text(const char *text);

typedef struct {
    trn_array array;
    trn_call *call;
    PyObject *cells; /* borrowed: an array, or a function that fetches a window */
    Py_buffer held;
} trn_python_input;

typedef struct {
    trn_array_output array;
    trn_call *call;
    PyObject *allocate; /* borrowed; None to allocate nothing */
    bool described;
    PyObject *cells, *form;
    Py_buffer held;
} trn_python_output;

/* Reads a Layer tuple, and borrows from it. Returns false with an exception set. */
bool trn_python_input_open(trn_python_input *input, PyObject *layer, trn_call *call);
void trn_python_input_close(trn_python_input *input);

void trn_python_output_open(trn_python_output *output, const char *name, PyObject *allocate, bool described,
                            trn_call *call);
void trn_python_output_close(trn_python_output *output);

/* Holds the memory of a two-dimensional array of this type and size. Returns false with an exception set. */
bool trn_python_hold(PyObject *cells, int flags, trn_window window, Py_buffer *held, trn_buffer *buffer);

/* A Form tuple. */
PyObject *trn_python_form(const trn_array_form *form);

#endif
