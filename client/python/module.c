/* The Python module `tictactwo`: the C library's positions as immutable objects. Its types are in
 * tictactwo/__init__.pyi. */
#include <string.h>

#include "client/python/stable_abi.h"
#include "common/base/check.h"
#include "common/library/tictactwo.h"

typedef struct {
    PyObject head;
    TttPosition position;
} PositionObject;

static TttPosition *unwrap(PyObject *self) { return &((PositionObject *)self)->position; }

static PyObject *wrap(PyObject *type, TttPosition position) {
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self) *unwrap(self) = position;
    return self;
}

static PyObject *position_new(PyObject *type, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"game", "text", NULL};
    const char *game, *text = NULL;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "s|z:Position", names, &game, &text))
        return NULL;
    TttPosition position;
    TttError error;
    if (ttt_read_position(&position, game, text, &error)) return wrap(type, position);
    return PyErr_Format(PyExc_ValueError, "%s", error.message);
}

static PyObject *legal(PyObject *self, PyObject *nothing UNUSED) {
    TttMove moves[TTT_MAX_MOVES];
    int count = ttt_legal(unwrap(self), moves);
    PyObject *list = PyList_New(count);
    for (int i = 0; list && i < count; i++) {
        char text[TTT_MOVE_SIZE];
        PyObject *move = PyUnicode_FromString(ttt_write_move(unwrap(self), moves[i], text));
        if (move && !PyList_SetItem(list, i, move)) continue;
        Py_DecRef(list);
        return NULL;
    }
    return list;
}

static PyObject *play(PyObject *self, PyObject *argument) {
    const char *text;
    if (!PyArg_Parse(argument, "s:play", &text)) return NULL;
    TttMove move;
    TttError error;
    if (ttt_read_move(unwrap(self), text, &move, &error))
        return wrap(self->type, ttt_play(unwrap(self), move));
    return PyErr_Format(PyExc_ValueError, "%.40R is illegal (%s). %s", argument, error.code,
                        error.message);
}

/* Serves `copy` too. A pickle holds text, and so outlasts this release. */
static PyObject *reduce(PyObject *self, PyObject *nothing UNUSED) {
    char text[TTT_POSITION_SIZE];
    return Py_BuildValue("O(ss)", self->type, ttt_game(unwrap(self)),
                         ttt_write_position(unwrap(self), text));
}

static PyObject *get_game(PyObject *self, void *closure UNUSED) {
    return PyUnicode_FromString(ttt_game(unwrap(self)));
}

static PyObject *get_seat(PyObject *self, void *closure UNUSED) {
    return PyLong_FromLong(ttt_seat(unwrap(self)));
}

static PyObject *get_winner(PyObject *self, void *closure UNUSED) {
    int winner = ttt_winner(unwrap(self));
    return winner == TTT_OPEN ? Py_BuildValue("") : PyLong_FromLong(winner);
}

static PyObject *str(PyObject *self) {
    char text[TTT_POSITION_SIZE];
    return PyUnicode_FromString(ttt_write_position(unwrap(self), text));
}

static PyObject *repr(PyObject *self) {
    return PyUnicode_FromFormat("Position('%s', '%S')", ttt_game(unwrap(self)), self);
}

/* Never negative, since -1 would mean an error. */
static ssize_t hash(PyObject *self) { return (ssize_t)((size_t)ttt_hash(unwrap(self)) >> 1); }

static PyObject *compare(PyObject *self, PyObject *other, int operation) {
    if (other->type != self->type || (operation != Py_EQ && operation != Py_NE))
        return Py_BuildValue("O", &Py_NotImplemented);
    return PyBool_FromLong(ttt_equal(unwrap(self), unwrap(other)) == (operation == Py_EQ));
}

static PyMethodDef methods[] = {
    {"legal", legal, METH_NOARGS,
     "legal($self, /)\n--\n\nThe legal moves, as in a turn. There are none once the game is over."},
    {"play", play, METH_O,
     "play($self, move, /)\n--\n\nThe position after a move. ValueError names a broken rule."},
    {"__reduce__", reduce, METH_NOARGS},
    {0}};

static PyGetSetDef properties[] = {
    {"game", get_game, .doc = "The game's name."},
    {"seat", get_seat, .doc = "The seat to move, 1 or 2."},
    {"winner", get_winner, .doc = "The seat that has won, 0 for a draw, or None if play goes on."},
    {0}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "Position(game, text=None)\n--\n\n"
                "A position that never changes: the game's start, or the one that `text` gives."},
    {Py_tp_new, position_new},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {Py_tp_str, str},
    {Py_tp_repr, repr},
    {Py_tp_hash, hash},
    {Py_tp_richcompare, compare},
    {0}};

static PyObject *game_names(void) {
    int count = 0;
    while (ttt_game_name(count)) count++;
    PyObject *names = PyTuple_New(count);
    for (int i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(ttt_game_name(i));
        if (name && !PyTuple_SetItem(names, i, name)) continue;
        Py_DecRef(names);
        return NULL;
    }
    return names;
}

/* Takes the value, which is NULL if making it failed. */
static bool add(PyObject *module, const char *name, PyObject *value) {
    if (value && !PyModule_AddObject(module, name, value)) return true;
    Py_DecRef(value);
    return false;
}

__attribute__((visibility("default"))) PyObject *PyInit_tictactwo(void);
PyObject *PyInit_tictactwo(void) {
    static PyModuleDef definition = {.head.references = 1,
                                     .name = "tictactwo",
                                     .doc = "The rules of every game that Tic-Tac-Two plays.",
                                     .size = -1};
    static PyType_Spec spec = {"tictactwo.Position", sizeof(PositionObject), 0, Py_TPFLAGS_DEFAULT,
                               slots};
    /* Such a build has no Stable ABI, yet loads this file. */
    if (strstr(Py_GetVersion(), "free-threading"))
        return PyErr_Format(PyExc_ImportError,
                            "tictactwo needs a Python that is not free-threaded");
    PyObject *module = PyModule_Create2(&definition, PYTHON_ABI_VERSION);
    if (module && add(module, "Position", PyType_FromSpec(&spec)) &&
        add(module, "GAMES", game_names()))
        return module;
    Py_DecRef(module);
    return NULL;
}
