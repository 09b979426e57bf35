/* The handlers of the host's side, by the file that holds them. */
#pragma once

#include "server/core/commands.h"

Handler handle_leaderboard;                                       /* ratings.c */
Handler handle_tournaments, handle_standings, handle_admin_games; /* results.c */
Handler handle_admin_names;                                       /* namelist.c */

/* admin_roster.c, admin_server.c and admin_tournament.c */
Handler handle_admin_import, handle_admin_roster, handle_admin_reset, handle_admin_remove;
Handler handle_admin_who, handle_admin_kick, handle_admin_abort, handle_admin_steps,
    handle_admin_backup;
Handler handle_admin_start, handle_admin_pause, handle_admin_resume, handle_admin_stop,
    handle_admin_withdraw, handle_admin_replay;
