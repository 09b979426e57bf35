/* The handlers of requests, by the file that holds them. A handler either replies (at once, or
 * through a job), or calls request_refuse and changes nothing. */
#pragma once

#include "server/core/room.h"

typedef void Handler(Session *session, Request *request);

Handler handle_hello, handle_register; /* hello.c */
Handler handle_create, handle_join, handle_seek, handle_watch, handle_leave, handle_state,
    handle_details, handle_list;                                              /* lobby.c */
Handler handle_move, handle_resign, handle_draw, handle_rematch, handle_chat; /* play.c */
Handler handle_hint;                                                          /* computer.c */
Handler handle_record, handle_review, handle_history;                         /* archive.c */
Handler handle_leaderboard;                                                   /* ratings.c */
Handler handle_tournaments, handle_standings, handle_admin_games;             /* results.c */
Handler handle_admin_names;                                                   /* namelist.c */

/* admin_roster.c, admin_server.c and admin_tournament.c */
Handler handle_admin_import, handle_admin_roster, handle_admin_reset, handle_admin_remove;
Handler handle_admin_who, handle_admin_kick, handle_admin_abort, handle_admin_steps,
    handle_admin_backup;
Handler handle_admin_start, handle_admin_pause, handle_admin_resume, handle_admin_stop,
    handle_admin_withdraw, handle_admin_replay;
