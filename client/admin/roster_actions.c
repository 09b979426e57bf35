#include <stdio.h>
#include <stdlib.h>

#include "client/admin/actions.h"
#include "client/roster/roster.h"
#include "common/base/files.h"
#include "common/base/text.h"

static bool send_names(Session *session, const Roster *roster) {
    for (int next = 0; next < roster->count;) {
        Buf *request = session_begin(session, "admin_names");
        write_array(request, "names");
        while (next < roster->count && request->size < LIMIT_LINE_BYTES / 2)
            write_text(request, NULL, roster->entries[next++].name);
        write_array_end(request);
        if (!session_send(session)) return false;
    }
    return true;
}

int action_send_file(Session *session, const char *path) {
    Buf bytes = {0};
    Roster roster = {0};
    Fault cause;
    bool sent = files_read(path, ROSTER_FILE_BYTES, &bytes, &session->fault) &&
                (roster_read(buf_text(&bytes), bytes.size, &roster, &cause) ||
                 FAIL(&session->fault, "%s: %s", path, cause.text)) &&
                send_names(session, &roster);
    int count = sent ? roster.count : 0;
    roster_free(&roster);
    buf_free(&bytes);
    return count;
}

int action_send_list(Session *session, const char *list) {
    Buf *request = session_begin(session, "admin_names");
    char *copy = mem_copy_text(list), *rest = copy;
    int count = 0;
    write_array(request, "names");
    for (; rest; count++) write_text(request, NULL, text_trim(strsep(&rest, ",")));
    write_array_end(request);
    free(copy);
    return session_send(session) ? count : 0;
}

/* Returns how many of the names are new to the roster's tokens. */
static int print_tokens(Session *session) {
    static const Column columns[] = {{"name"}, {"token"}, {0}};
    if (session->format == PRINT_TABLE) session->format = PRINT_CSV;
    session_print(session, "players", columns);
    fflush(stdout);
    int added = 0;
    JSON_EACH(player, session->reply, "players") {
        const char *name = json_text(player, "name"), *status = json_text(player, "status");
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

bool action_import(Task *task) {
    int total = action_send_file(&task->session, task->operand);
    if (!total) return false;
    write_int(session_begin(&task->session, task->request), "total", total);
    if (!session_send(&task->session)) return false;
    int added = print_tokens(&task->session);
    fprintf(stderr, "Imported %d name%s: %d new, %d unchanged.\n", total, total == 1 ? "" : "s",
            added, total - added);
    return true;
}

bool action_show_tokens(Task *task) {
    write_text(session_begin(&task->session, task->request), "name", task->operand);
    if (!session_send(&task->session)) return false;
    print_tokens(&task->session);
    return true;
}
