/* Lending Python's arrays to the geo layer, through the buffer protocol. */
#include "engine.h"
#include "scene.h"
#include "support.h"

#include <cpl_conv.h>

/* By NumPy's names. */
static const struct {
    const char *name;
    GDALDataType type;
} types[] = {{"float32", GDT_Float32}, {"float64", GDT_Float64}, {"uint8", GDT_Byte},
             {"int16", GDT_Int16},     {"uint16", GDT_UInt16},   {"int32", GDT_Int32},
             {"uint32", GDT_UInt32},   {"int64", GDT_Int64},     {"uint64", GDT_UInt64}};

static GDALDataType type_named(const char *name) {
    for (int i = 0; i < TRN_COUNT(types); i++)
        if (strcmp(types[i].name, name) == 0)
            return types[i].type;
    return GDT_Unknown;
}

static const char *name_of(GDALDataType type) {
    for (int i = 0; i < TRN_COUNT(types); i++)
        if (types[i].type == type)
            return types[i].name;
    return "unknown";
}

bool trn_python_hold(PyObject *cells, int flags, trn_window window, Py_buffer *held, trn_buffer *buffer) {
    PyBuffer_Release(held);
    if (PyObject_GetBuffer(cells, held, PyBUF_STRIDES | flags) != 0)
        return false;
    if (held->ndim != 2 || held->shape[0] != window.height || held->shape[1] != window.width ||
        held->itemsize != GDALGetDataTypeSizeBytes(buffer->type) || llabs(held->strides[1]) > INT_MAX) {
        PyErr_Format(PyExc_ValueError, "expected an array of %s with shape (%d, %d)", name_of(buffer->type),
                     window.height, window.width);
        return false;
    }
    *buffer = (trn_buffer){held->buf, buffer->type, held->strides[1], held->strides[0]};
    return true;
}

static bool fetch(const trn_array *array, trn_window window, trn_buffer *view) {
    trn_python_input *self = (trn_python_input *)array;
    if (!trn_call_enter(self->call))
        return false;
    PyObject *cells = PyObject_CallFunction(self->cells, "((iiii))", window.x, window.y, window.width, window.height);
    if (cells)
        trn_python_hold(cells, 0, window, &self->held, view);
    Py_XDECREF(cells);
    return trn_call_leave(self->call);
}

bool trn_python_input_open(trn_python_input *input, PyObject *layer, trn_call *call) {
    *input = (trn_python_input){.array = {.fetch = fetch}, .call = call};
    trn_array *array = &input->array;
    double *t = array->transform;
    const char *type;
    if (!PyArg_ParseTuple(layer, "sO(ii)sz(dddddd)zddd", &array->name, &input->cells, &array->height, &array->width,
                          &type, &array->crs, &t[0], &t[1], &t[2], &t[3], &t[4], &t[5], &array->unit, &array->nodata,
                          &array->scale, &array->offset))
        return false;
    array->buffer.type = type_named(type);
    if (array->buffer.type == GDT_Unknown || array->width < 1 || array->height < 1) {
        PyErr_Format(PyExc_ValueError, "%s has no cells that GDAL can hold", array->name);
        return false;
    }
    return PyCallable_Check(input->cells) ||
           trn_python_hold(input->cells, 0, (trn_window){0, 0, array->width, array->height}, &input->held,
                           &array->buffer);
}

void trn_python_input_close(trn_python_input *input) {
    PyBuffer_Release(&input->held);
}

PyObject *trn_python_form(const trn_array_form *form) {
    const trn_frame *frame = form->frame;
    const double *t = frame->placed ? frame->transform : (const double[]){0, 1, 0, 0, 0, 1};
    char *crs = NULL, *stamp = trn_stamp_text(form->recipe);
    if (frame->crs)
        OSRExportToWktEx(frame->crs, &crs, (const char *const[]){"FORMAT=WKT2_2018", "MULTILINE=NO", NULL});
    PyObject *tuple = Py_BuildValue("(ii)sN(dddddd)NdNN", frame->grid.height, frame->grid.width, name_of(form->type),
                                    trn_python_text(crs), t[0], t[1], t[2], t[3], t[4], t[5],
                                    trn_python_text(form->unit), form->nodata, trn_python_text(stamp),
                                    PyBool_FromLong(frame->grid.ground == TRN_GROUND_GEOGRAPHIC));
    CPLFree(crs);
    free(stamp);
    return tuple;
}

static bool allocate_cells(trn_array_output *array, const trn_array_form *form, trn_buffer *buffer) {
    trn_python_output *self = (trn_python_output *)array;
    if (!trn_call_enter(self->call))
        return false;
    self->form = self->described ? trn_python_form(form) : Py_NewRef(Py_None);
    if (self->form && self->allocate != Py_None)
        self->cells = PyObject_CallFunction(self->allocate, "(ii)s", form->window.height, form->window.width,
                                            name_of(form->type));
    buffer->type = form->type;
    if (self->cells)
        trn_python_hold(self->cells, PyBUF_WRITABLE, form->window, &self->held, buffer);
    return trn_call_leave(self->call);
}

void trn_python_output_open(trn_python_output *output, const char *name, PyObject *allocate, bool described,
                            trn_call *call) {
    *output = (trn_python_output){{name, allocate_cells}, call, allocate, described};
}

void trn_python_output_close(trn_python_output *output) {
    PyBuffer_Release(&output->held);
    Py_XDECREF(output->cells);
    Py_XDECREF(output->form);
}
