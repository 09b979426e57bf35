#include "server/host/host.h"

#include "server/core/hooks.h"
#include "server/host/commands.h"
#include "server/host/director.h"
#include "server/host/ratings.h"

static const Command commands[] = {
    {"leaderboard", WELCOMED, handle_leaderboard},
    {"tournaments", WELCOMED, handle_tournaments},
    {"standings", WELCOMED, handle_standings},
    {"admin_names", ADMINS, handle_admin_names},
    {"admin_import", ADMINS, handle_admin_import},
    {"admin_roster", ADMINS, handle_admin_roster},
    {"admin_reset", ADMINS, handle_admin_reset},
    {"admin_remove", ADMINS, handle_admin_remove},
    {"admin_who", ADMINS, handle_admin_who},
    {"admin_kick", ADMINS, handle_admin_kick},
    {"admin_abort", ADMINS, handle_admin_abort},
    {"admin_steps", ADMINS, handle_admin_steps},
    {"admin_backup", ADMINS, handle_admin_backup},
    {"admin_start", ADMINS, handle_admin_start},
    {"admin_pause", ADMINS, handle_admin_pause},
    {"admin_resume", ADMINS, handle_admin_resume},
    {"admin_stop", ADMINS, handle_admin_stop},
    {"admin_withdraw", ADMINS, handle_admin_withdraw},
    {"admin_replay", ADMINS, handle_admin_replay},
    {"admin_games", ADMINS, handle_admin_games},
};

static bool restore(Core *core, Fault *fault) {
    return director_restore(core) ||
           FAIL(fault, "the database is damaged: a tournament cannot be continued. "
                       "Nothing was changed; restore a backup");
}

static void note_result(Core *core, const Room *room) {
    double rating_gain = ratings_note_result(core, room);
    if (room->game.terms.tournament) director_note_result(core, room, rating_gain);
}

const Host host_hooks = {
    .commands = commands,
    .command_count = COUNT_OF(commands),
    .restore = restore,
    .close = director_free,
    .note_presence = director_note_presence,
    .note_result = note_result,
    .note_table = director_table_changed,
};
