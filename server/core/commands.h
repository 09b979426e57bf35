/* The handlers of requests, by the file that holds them. A handler either replies (at once, or
 * through a job), or calls request_refuse and changes nothing. */
#pragma once

#include "server/core/room.h"

typedef void Handler(Session *session, Request *request);

typedef enum { ANYONE, WELCOMED, PLAYERS /* not onlookers */, ADMINS } Audience;

typedef struct {
    const char *type;
    Audience audience;
    Handler *handle;
} Command;

Handler handle_hello, handle_register; /* hello.c */
Handler handle_create, handle_join, handle_seek, handle_watch, handle_leave, handle_state,
    handle_details, handle_list;                                              /* lobby.c */
Handler handle_move, handle_resign, handle_draw, handle_rematch, handle_chat; /* play.c */
Handler handle_hint;                                                          /* computer.c */
Handler handle_record, handle_review, handle_history;                         /* archive.c */
