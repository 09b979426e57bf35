#include "client/admin/desk.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/text.h"

enum { TOKEN_FILE_BYTES = 1024, RETRY_MS = 250, PATIENCE_MINUTES = 10 };

static bool read_output(const Argument *argument) {
    Desk *desk = argument->option->target;
    desk->form = (OutputForm)argument->option->min;
    desk->bom |= !strcmp(argument->name, "--bom");
    return true;
}

Option option_output(const char *form, Desk *desk, OutputForm output, const char *help) {
    return (Option){form, help, read_output, desk, .min = output};
}

/* A token that nobody pointed at is never sent to another machine. */
static bool find_token_file(const Desk *desk, Buf *path, Fault *fault) {
    const char *data = desk->data ? desk->data : getenv("TICTACTWO_DATA");
    if (desk->token_file) {
        buf_add_text(path, desk->token_file);
        return true;
    }
    if (!desk->data && !server_address_is_local(&desk->config.address))
        return FAIL(fault, "the server is on another machine");
    if (data && *data)
        buf_add_text(path, data);
    else if (!files_user_folder(FOLDER_STATE, path, fault))
        return false;
    buf_add_text(path, "/admin-token");
    return true;
}

static bool read_token(Desk *desk, Fault *fault) {
    const char *variable = getenv("TICTACTWO_ADMIN_TOKEN");
    Buf path = {0};
    bool found = variable && *variable && !desk->data && !desk->token_file;
    buf_add_text(&desk->token, found ? variable : "");
    found = found || (find_token_file(desk, &path, fault) &&
                      files_read(path.data, TOKEN_FILE_BYTES, &desk->token, fault));
    buf_free(&path);
    if (found) desk->spare_token = text_trim(desk->token.data);
    return found;
}

int desk_prepare(Desk *desk, const CommandLine *line, const char *server, bool token_required) {
    Fault fault;
    options_server(line, server, &desk->config);
    bool wanted = token_required || desk->data || desk->token_file;
    bool found =
        (wanted || server_address_is_local(&desk->config.address)) && read_token(desk, &fault);
    if (wanted) desk->config.admin = desk->spare_token;
    if (desk->config.name || !wanted) desk->config.identity = IDENTITY_ONLOOKER;
    if (found || !wanted) return EXIT_DONE;
    return command_failed("no admin token: %s. Give the server's data folder with --data, or the "
                          "token with --token-file or TICTACTWO_ADMIN_TOKEN.",
                          fault.text);
}

Buf *desk_begin(Desk *desk, const char *type) {
    buf_truncate(&desk->request, 0);
    write_message(&desk->request, type);
    if (desk->tournament) write_int(&desk->request, "tournament", desk->tournament);
    return &desk->request;
}

static Ask *connect_to_server(Desk *desk, Fault *fault) {
    Ask *ask = ask_open(&desk->config, fault);
    if (ask || desk->config.admin || !desk->spare_token) return ask;
    LinkConfig as_host = {desk->config.address, desk->config.ca, .admin = desk->spare_token};
    Fault ignored;
    return ask_open(&as_host, &ignored);
}

/* desk->ask is NULL afterwards if it was the link that failed. */
static bool exchange(Desk *desk, Fault *fault) {
    if (!desk->ask) desk->ask = connect_to_server(desk, fault);
    if (!desk->ask) return false;
    Push push = {0};
    bool answered = ask_request(desk->ask, &desk->request, &push, fault);
    reply_free(desk->reply);
    desk->reply = answered ? reply_parse(push.line, fault) : NULL;
    if (!answered && push.type != PUSH_ERROR) {
        ask_close(desk->ask);
        desk->ask = NULL;
    }
    push_free(&push);
    return desk->reply;
}

bool desk_call(Desk *desk) {
    Fault fault;
    write_message_end(&desk->request);
    if (exchange(desk, &fault)) return true;
    command_failed("%s", fault.text);
    return false;
}

bool desk_call_patiently(Desk *desk) {
    Fault fault;
    write_message_end(&desk->request);
    for (int tries = 0; !exchange(desk, &fault); tries++) {
        if (desk->ask || tries == PATIENCE_MINUTES * 60 * 1000 / RETRY_MS) {
            command_failed("%s", fault.text);
            return false;
        }
        if (!tries) command_failed("waiting for the server to come back (%s)", fault.text);
        usleep(RETRY_MS * 1000);
    }
    return true;
}

static void add_rows(Buf *out, const Desk *desk, const char *path, const Column *table,
                     const Column *csv, bool first) {
    const Reply *rows = reply_at(desk->reply, path);
    if (desk->form == OUTPUT_TABLE) {
        sheet_add_table(out, table, rows);
        return;
    }
    if (first && desk->bom) buf_add_text(out, "\xef\xbb\xbf");
    if (first) sheet_add_csv_heading(out, csv);
    sheet_add_csv_rows(out, csv, rows);
}

void desk_print(const Desk *desk, const char *path, const Column *table, const Column *csv) {
    Buf out = {0};
    if (desk->form == OUTPUT_JSON) {
        reply_add_json(&out, desk->reply);
        buf_add_char(&out, '\n');
    } else {
        add_rows(&out, desk, path, table, csv, true);
    }
    command_print(&out);
}

static void end_json_pages(Buf *out, const Reply *last, const char *const *also) {
    buf_add_text(out, "\n]");
    for (; also && *also; also++) {
        if (!reply_at(last, *also)) continue;
        buf_printf(out, ",\"%s\":", *also);
        reply_add_json(out, reply_at(last, *also));
    }
    buf_add_text(out, "}\n");
}

bool desk_print_pages(Desk *desk, const char *type, const char *path, const Column *table,
                      const Column *csv, const char *const *also) {
    size_t printed = 0;
    for (int64_t after = 0, more = true; more;) {
        write_int(desk_begin(desk, type), "after", after);
        if (!desk_call(desk)) return false;
        desk->tournament = reply_count(desk->reply, "tournament"); /* should a newer one start */
        more = reply_count(desk->reply, "next") > after;
        Buf out = {0};
        if (desk->form == OUTPUT_JSON) {
            const Reply *rows = reply_at(desk->reply, path);
            if (!after) buf_printf(&out, "{\"%s\":[", path);
            for (size_t i = 0; i < reply_size(rows); i++) {
                buf_add_text(&out, printed++ ? ",\n" : "\n");
                reply_add_json(&out, reply_item(rows, i));
            }
            if (!more) end_json_pages(&out, desk->reply, also);
        } else {
            add_rows(&out, desk, path, table, csv, !after);
        }
        command_print(&out);
        after = reply_count(desk->reply, "next");
    }
    return true;
}

void desk_close(Desk *desk) {
    ask_close(desk->ask);
    reply_free(desk->reply);
    buf_free(&desk->token);
    buf_free(&desk->request);
}
