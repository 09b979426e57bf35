/* The part of CPython's Stable ABI (PEP 384) that the module uses, which no release may change.
 * Declaring it here lets the module be built where there is no Python, and one build then serves
 * whichever python3 an author has. */
#pragma once

#include <sys/types.h>

typedef struct PyObject {
    ssize_t references;
    struct PyObject *type;
} PyObject;

enum { METH_NOARGS = 4, METH_O = 8 };
typedef struct {
    const char *name;
    PyObject *(*call)(PyObject *self, PyObject *argument);
    int flags;
    const char *doc;
} PyMethodDef;

typedef struct {
    const char *name;
    PyObject *(*get)(PyObject *self, void *closure);
    void *set;
    const char *doc;
    void *closure;
} PyGetSetDef;

enum {
    Py_tp_doc = 56,
    Py_tp_hash = 59,
    Py_tp_methods = 64,
    Py_tp_new = 65,
    Py_tp_repr = 66,
    Py_tp_richcompare = 67,
    Py_tp_str = 70,
    Py_tp_getset = 73,
};
typedef struct {
    int slot;
    void *value;
} PyType_Slot;

enum { Py_TPFLAGS_DEFAULT = 1 << 18 };
typedef struct {
    const char *name;
    int basic_size, item_size;
    unsigned flags;
    PyType_Slot *slots;
} PyType_Spec;

typedef struct {
    PyObject head;
    void *init;
    ssize_t index;
    PyObject *copy;
    const char *name, *doc;
    ssize_t size;
    void *methods, *slots, *traverse, *clear, *free;
} PyModuleDef;

enum { PYTHON_ABI_VERSION = 3, Py_EQ = 2, Py_NE = 3 };

extern PyObject *PyExc_ImportError, *PyExc_ValueError;
extern PyObject Py_NotImplemented __asm__("_Py_NotImplementedStruct");

int PyArg_Parse(PyObject *argument, const char *format, ...);
int PyArg_ParseTupleAndKeywords(PyObject *arguments, PyObject *keywords, const char *format,
                                char **names, ...);
PyObject *PyBool_FromLong(long value);
PyObject *PyErr_Format(PyObject *kind, const char *format, ...);
PyObject *PyList_New(ssize_t size);
int PyList_SetItem(PyObject *list, ssize_t index, PyObject *taken);
PyObject *PyLong_FromLong(long value);
int PyModule_AddObject(PyObject *module, const char *name, PyObject *taken);
PyObject *PyModule_Create2(PyModuleDef *definition, int version);
PyObject *PyTuple_New(ssize_t size);
int PyTuple_SetItem(PyObject *tuple, ssize_t index, PyObject *taken);
PyObject *PyType_FromSpec(PyType_Spec *spec);
PyObject *PyType_GenericAlloc(PyObject *type, ssize_t items);
PyObject *PyUnicode_FromFormat(const char *format, ...);
PyObject *PyUnicode_FromString(const char *text);
PyObject *Py_BuildValue(const char *format, ...);
void Py_DecRef(PyObject *object_or_null);
const char *Py_GetVersion(void);
