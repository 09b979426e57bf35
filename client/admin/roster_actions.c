#include <stdio.h>
#include <stdlib.h>

#include "client/admin/actions.h"
#include "client/roster/roster.h"
#include "common/base/files.h"
#include "common/base/text.h"

static bool send_names(Desk *desk, const Roster *roster) {
    for (int next = 0; next < roster->count;) {
        Buf *request = desk_begin(desk, "admin_names");
        write_array(request, "names");
        while (next < roster->count && request->size < LIMIT_LINE_BYTES / 2)
            write_text(request, NULL, roster->entries[next++].name);
        write_array_end(request);
        if (!desk_call(desk)) return false;
    }
    return true;
}

static int send_roster(Desk *desk, const char *source, const Buf *bytes) {
    Roster roster;
    Fault fault;
    if (!roster_read(buf_text(bytes), bytes->size, &roster, &fault))
        command_failed("%s: %s", source, fault.text);
    int count = send_names(desk, &roster) ? roster.count : 0;
    roster_free(&roster);
    return count;
}

int action_send_file(Desk *desk, const char *path) {
    Buf bytes = {0};
    Fault fault;
    int count = 0;
    if (files_read(path, ROSTER_FILE_BYTES, &bytes, &fault))
        count = send_roster(desk, path, &bytes);
    else
        command_failed("%s", fault.text);
    buf_free(&bytes);
    return count;
}

int action_send_list(Desk *desk, const char *list) {
    Buf *request = desk_begin(desk, "admin_names");
    char *copy = mem_copy_text(list), *rest = copy;
    int count = 0;
    write_array(request, "names");
    for (; rest; count++) write_text(request, NULL, text_trim(strsep(&rest, ",")));
    write_array_end(request);
    free(copy);
    return desk_call(desk) ? count : 0;
}

/* Returns how many of the names are new to the roster's tokens. */
static int print_tokens(Desk *desk) {
    static const Column columns[] = {{"name", "name"}, {"token", "token"}, {0}};
    if (desk->form == OUTPUT_TABLE) desk->form = OUTPUT_CSV;
    desk_print(desk, "players", columns, columns);
    fflush(stdout);
    const Reply *players = reply_at(desk->reply, "players");
    int added = 0;
    for (size_t i = 0; i < reply_size(players); i++) {
        const char *name = reply_text(reply_item(players, i), "name");
        const char *status = reply_text(reply_item(players, i), "status");
        added += text_same(status, "new") || text_same(status, "guest");
        if (text_same(status, "guest"))
            fprintf(stderr, "A guest was using the name %s, and must now give its token.\n", name);
        if (text_same(status, "own_token"))
            fprintf(stderr,
                    "%s already has a token, which cannot be shown. If it is lost or someone "
                    "else's, use 'roster reset'.\n",
                    name);
    }
    return added;
}

bool action_import(Order *order) {
    int total = action_send_file(&order->desk, order->operand);
    if (!total) return false;
    write_int(desk_begin(&order->desk, order->request), "total", total);
    if (!desk_call(&order->desk)) return false;
    int added = print_tokens(&order->desk);
    fprintf(stderr, "Imported %d name%s: %d new, %d unchanged.\n", total, total == 1 ? "" : "s",
            added, total - added);
    return true;
}

bool action_show_tokens(Order *order) {
    write_text(desk_begin(&order->desk, order->request), "name", order->operand);
    if (!desk_call(&order->desk)) return false;
    print_tokens(&order->desk);
    return true;
}
