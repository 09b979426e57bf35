#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "client/admin/actions.h"

static bool call_and_confirm(Task *task, const char *key) {
    write_text(session_begin(&task->session, task->request), key, task->operand);
    if (!session_send(&task->session)) return false;
    puts(task->session.format == PRINT_JSON ? "{\"type\":\"ok\"}" : "Done.");
    return true;
}

bool action_on_name(Task *task) { return call_and_confirm(task, "name"); }
bool action_abort(Task *task) { return call_and_confirm(task, "room"); }

void action_print_missing(FILE *out, const char *label, const Json *who) {
    if (json_first(who, "missing")) fprintf(out, "%s: ", label);
    JSON_EACH(name, who, "missing")
        fprintf(out, "%s%s", json_text(name, ""), name->next ? ", " : "\n");
}

bool action_who(Task *task) {
    static const Column connections[] = {{"name", "Name"},
                                         {"device", "Device", "", .optional = true},
                                         {"address", "Address"},
                                         {"member", "Roster"},
                                         {"admin", "Admin", .optional = true},
                                         {"reads_as", "Looks on as", "", .optional = true},
                                         {"games", "Games"},
                                         {"rooms", "Rooms", .optional = true},
                                         {"connected_at", NULL, "connected", CELL_TIME},
                                         {"error", "Last error"},
                                         {"error_at", NULL, "error_time", CELL_TIME},
                                         {"reads_as"},
                                         {"device"},
                                         {0}};
    static const Column departed[] = {{"name", "Name"},
                                      {"address", "Address"},
                                      {"left_at", "Left", .style = CELL_TIME},
                                      {"error", "Last error"},
                                      {0}};
    Session *session = &task->session;
    if (!session_print_pages(session, task->request, "connections", connections)) return false;
    if (session->format != PRINT_TABLE) return true;
    action_print_missing(stdout, "\nOn the roster but not connected", session->reply);
    if (!json_first(session->reply, "departed")) return true;
    puts("\nGone after an error:");
    session_print(session, "departed", departed);
    return true;
}

static void print_moment(const char *label, const Json *game, const char *path) {
    Buf time = {0};
    columns_add_time(&time, json_count(game, path));
    if (json_at(game, path)) printf("%s %s\n", label, time.data);
    buf_free(&time);
}

static void print_summary(const Json *game) {
    printf("Match %" PRId64 ": %s (seat 1) against %s (seat 2)\nFrom    %s\n",
           json_count(game, "match"), json_text(game, "players.0"), json_text(game, "players.1"),
           json_text(game, "start"));
    print_moment("Started", game, "started_at");
    print_moment("Ended  ", game, "ended_at");
    int64_t winner = json_count(game, "result.winner");
    if (json_at(game, "result"))
        printf("Result  %s won (%s)\n",
               winner ? json_text(game, winner == 1 ? "players.0" : "players.1") : "nobody",
               json_text(game, "result.reason"));
    putchar('\n');
}

bool action_steps(Task *task) {
    static const Column columns[] = {{"at", "Time", "time", CELL_TIME},
                                     {"ms", "Turn ms", "turn_ms"},
                                     {"clock_ms", "Clock ms", .optional = true},
                                     {"ply", "Ply"},
                                     {"seat"},
                                     {"name", "Player"},
                                     {"move", "Move"},
                                     {"refusal", "Refused"},
                                     {0}};
    Session *session = &task->session;
    write_int(session_begin(session, task->request), "match", task->match);
    if (!session_send(session)) return false;
    if (session->format == PRINT_TABLE) print_summary(session->reply);
    session_print(session, "steps", columns);
    return true;
}

/* Never overwrites, and leaves no part of a copy behind. Returns 0 or an errno. */
static int copy_file(const char *from, const char *to) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0) return errno;
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    ssize_t sent = target < 0 ? -1 : 1;
    while (sent > 0) sent = sendfile(target, source, NULL, 1 << 30);
    int error = sent < 0 || fsync(target) ? errno : 0;
    if (target >= 0 && error) unlink(to);
    if (target >= 0) close(target);
    close(source);
    return error;
}

/* The server chooses where it writes, so that the admin token opens no other path to anyone. */
bool action_backup(Task *task) {
    session_begin(&task->session, task->request);
    if (!session_send(&task->session)) return false;
    const char *path = json_text(task->session.reply, "path");
    int error = task->operand ? copy_file(path, task->operand) : 0;
    if (error)
        return FAIL(&task->session.fault,
                    "the backup is %s on the server, but cannot be copied to %s: %s", path,
                    task->operand, strerror(error));
    if (task->session.format == PRINT_JSON)
        session_print(&task->session, "", NULL);
    else
        puts(task->operand ? task->operand : path);
    return true;
}
