#include "server/core/commands.h"

#include "common/base/text.h"
#include "server/core/hooks.h"

static void handle_ping(Session *session, Request *request UNUSED) {
    session_reply(session, "pong");
    session_reply_end(session);
}

/* The most frequent comes first. */
static const Command commands[] = {
    {"move", PLAYERS, handle_move},         {"hello", ANYONE, handle_hello},
    {"ping", ANYONE, handle_ping},          {"create", PLAYERS, handle_create},
    {"join", PLAYERS, handle_join},         {"seek", PLAYERS, handle_seek},
    {"watch", WELCOMED, handle_watch},      {"resign", PLAYERS, handle_resign},
    {"draw", PLAYERS, handle_draw},         {"rematch", PLAYERS, handle_rematch},
    {"leave", WELCOMED, handle_leave},      {"state", WELCOMED, handle_state},
    {"details", WELCOMED, handle_details},  {"list", WELCOMED, handle_list},
    {"chat", PLAYERS, handle_chat},         {"hint", PLAYERS, handle_hint},
    {"register", PLAYERS, handle_register}, {"record", WELCOMED, handle_record},
    {"review", WELCOMED, handle_review},    {"history", WELCOMED, handle_history},
};

/* The core's own commands and then the host's; NULL past the last. */
static const Command *command_at(const Core *core, size_t index) {
    if (index < COUNT_OF(commands)) return &commands[index];
    const Host *host = core->config.host;
    index -= COUNT_OF(commands);
    return index < host->command_count ? &host->commands[index] : NULL;
}

static void refuse_type(const Core *core, Request *request) {
    Buf types = {0};
    const Command *command;
    for (size_t i = 0; (command = command_at(core, i)); i++)
        if (command->audience != ADMINS)
            buf_printf(&types, "%s%s", types.size ? ", " : "", command->type);
    request_refuse(request, ERROR_UNKNOWN_TYPE, "There is no request \"%.40s\". The types are %s.",
                   request->type, buf_text(&types));
    buf_free(&types);
}

static void dispatch(Session *session, Request *request) {
    const Command *command;
    for (size_t i = 0; (command = command_at(session->core, i)); i++)
        if (text_same(command->type, request->type)) break;
    if (!command)
        refuse_type(session->core, request);
    else if (command->audience != ANYONE && !session->player)
        request_refuse(
            request, ERROR_HELLO_FIRST,
            "Send {\"type\":\"hello\",\"name\":\"ann\"} first, with a name of your own.");
    else if (command->audience == PLAYERS && session->is_onlooker)
        request_refuse(request, ERROR_NOT_ALLOWED,
                       "You are only looking on. Connect as a player to do that.");
    else if (command->audience == ADMINS && !session->is_admin)
        request_refuse(request, ERROR_NOT_ADMIN,
                       "This needs the admin token, in the field \"admin\" of hello.");
    else
        command->handle(session, request);
}

void core_receive(Core *core, Session *session, const char *line, size_t size) {
    CHECK(core_session_ready(session));
    if (session->player) session->player->endings_seen = core->endings;
    Request request;
    if (request_parse(&request, line, size, &session->reply_id)) dispatch(session, &request);
    request_free(&request);
    if (!request.error) {
        session->errors_in_a_row = 0;
        return;
    }
    session_fail(session, request.error, request.fault.text);
    if (++session->errors_in_a_row < LIMIT_ERRORS_IN_A_ROW) return;
    /* This is the error that the host will see, so it must not hide the cause. */
    fault_format(&request.fault,
                 "Too many errors in a row. Put them right and connect again. The last was %s: %s",
                 error_code(request.error), request.fault.text);
    session_fail(session, ERROR_TOO_MANY_ERRORS, request.fault.text);
}
