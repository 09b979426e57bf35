#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "client/admin/actions.h"

static bool call_and_confirm(Order *order, const char *key) {
    write_text(desk_begin(&order->desk, order->request), key, order->operand);
    if (!desk_call(&order->desk)) return false;
    puts(order->desk.form == OUTPUT_JSON ? "{\"type\":\"ok\"}" : "Done.");
    return true;
}

bool action_on_name(Order *order) { return call_and_confirm(order, "name"); }
bool action_abort(Order *order) { return call_and_confirm(order, "room"); }

void action_print_missing(FILE *out, const char *label, const Reply *who) {
    const Reply *missing = reply_at(who, "missing");
    size_t count = reply_size(missing);
    if (count) fprintf(out, "%s: ", label);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%s", reply_text(reply_item(missing, i), ""), i + 1 < count ? ", " : "\n");
}

bool action_who(Order *order) {
    static const Column table[] = {{"Name", "name"},
                                   {"Address", "address"},
                                   {"Roster", "member"},
                                   {"Admin", "admin", .optional = true},
                                   {"Looks on as", "reads_as", .optional = true},
                                   {"Games", "games"},
                                   {"Rooms", "rooms", .optional = true},
                                   {"Last error", "error"},
                                   {0}};
    static const Column csv[] = {{"name", "name"},
                                 {"address", "address"},
                                 {"member", "member"},
                                 {"admin", "admin"},
                                 {"games", "games"},
                                 {"rooms", "rooms"},
                                 {"connected", "connected_at", CELL_TIME},
                                 {"error", "error"},
                                 {"error_time", "error_at", CELL_TIME},
                                 {"reads_as", "reads_as"},
                                 {0}};
    static const char *const also[] = {"missing", "departed", NULL};
    Desk *desk = &order->desk;
    if (!desk_print_pages(desk, order->request, "connections", table, csv, also)) return false;
    if (desk->form != OUTPUT_TABLE) return true;
    action_print_missing(stdout, "\nOn the roster but not connected", desk->reply);
    if (!reply_size(reply_at(desk->reply, "departed"))) return true;
    static const Column departed[] = {{"Name", "name"},
                                      {"Address", "address"},
                                      {"Left", "left_at", CELL_TIME},
                                      {"Last error", "error"},
                                      {0}};
    puts("\nGone after an error:");
    desk_print(desk, "departed", departed, NULL);
    return true;
}

static void print_moment(const char *label, const Reply *game, const char *path) {
    Buf time = {0};
    sheet_add_time(&time, reply_count(game, path));
    if (reply_at(game, path)) printf("%s %s\n", label, time.data);
    buf_free(&time);
}

static void print_summary(const Reply *game) {
    printf("Match %" PRId64 ": %s (seat 1) against %s (seat 2)\nFrom    %s\n",
           reply_count(game, "match"), reply_text(game, "players.0"), reply_text(game, "players.1"),
           reply_text(game, "start"));
    print_moment("Started", game, "started_at");
    print_moment("Ended  ", game, "ended_at");
    int64_t winner = reply_count(game, "result.winner");
    if (reply_at(game, "result"))
        printf("Result  %s won (%s)\n",
               winner ? reply_text(game, winner == 1 ? "players.0" : "players.1") : "nobody",
               reply_text(game, "result.reason"));
    putchar('\n');
}

bool action_steps(Order *order) {
    static const Column table[] = {{"Time", "at", CELL_TIME},
                                   {"Turn ms", "ms"},
                                   {"Clock ms", "clock_ms", .optional = true},
                                   {"Ply", "ply"},
                                   {"Player", "name"},
                                   {"Move", "move"},
                                   {"Refused", "refusal"},
                                   {0}};
    static const Column csv[] = {{"time", "at", CELL_TIME},
                                 {"turn_ms", "ms"},
                                 {"clock_ms", "clock_ms"},
                                 {"ply", "ply"},
                                 {"seat", "seat"},
                                 {"name", "name"},
                                 {"move", "move"},
                                 {"refusal", "refusal"},
                                 {0}};
    Desk *desk = &order->desk;
    write_int(desk_begin(desk, order->request), "match", order->match);
    if (!desk_call(desk)) return false;
    if (desk->form == OUTPUT_TABLE) print_summary(desk->reply);
    desk_print(desk, "steps", table, csv);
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
bool action_backup(Order *order) {
    desk_begin(&order->desk, order->request);
    if (!desk_call(&order->desk)) return false;
    const char *path = reply_text(order->desk.reply, "path");
    int error = order->operand ? copy_file(path, order->operand) : 0;
    if (error)
        command_failed("the backup is %s on the server, but cannot be copied to %s: %s", path,
                       order->operand, strerror(error));
    else if (order->desk.form == OUTPUT_JSON)
        desk_print(&order->desk, "", NULL, NULL);
    else
        puts(order->operand ? order->operand : path);
    return !error;
}
