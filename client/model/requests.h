/* The requests that a person's client sends. Each is appended to `out` as a line. */
#pragma once

#include "client/model/source.h"

/* An id says what a request was for, since an `error` does not. */
typedef enum {
    ASKED_ENTER = 1,
    ASKED_ACTION,
    ASKED_QUIETLY, /* its failure is of no interest */
    ASKED_RECORD,
    ASKED_RESUMED,  /* a ping whose pong follows all that `welcome` brings */
    ASKED_ANSWERED, /* a ping whose pong follows all that an action brings */
    ASKED_WAITING_ROOMS,
    ASKED_PLAYING_ROOMS,
} Asked;

/* A request with no fields but its room, which may be NULL. */
void requests_add_plain(Buf *out, const char *type, Asked id, const char *room);
void requests_add_entry(Buf *out, const Setup *setup, Entry entry);
void requests_add_action(Buf *out, const View *view, const Action *action);
void requests_add_record(Buf *out, int64_t match);
void requests_add_lobby(Buf *out);
