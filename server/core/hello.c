/* Who a connection is: hello, resuming and registering. */
#include <stdio.h>
#include <stdlib.h>

#include "proto/names.h"
#include "proto/writer.h"
#include "server/core/announce.h"
#include "server/core/commands.h"
#include "server/core/computer.h"

enum { HOUR_MS = 60 * 60 * 1000 };

static void random_hex(const Core *core, char *text, size_t size) {
    core->config.random_bytes(text, size - 1);
    for (size_t i = 0; i < size - 1; i++) text[i] = "0123456789abcdef"[text[i] & 15];
    text[size - 1] = '\0';
}

static const char *invent_name(Core *core, char name[NAME_SIZE]) {
    do {
        char digits[7];
        random_hex(core, digits, sizeof digits);
        snprintf(name, NAME_SIZE, "guest-%s", digits);
    } while (player_load(core, name));
    return name;
}

/* A game whose room has since closed or moved on is rebuilt from the archive. */
static void send_result(Session *session, int64_t match) {
    Core *core = session->core;
    Room past = {0};
    if (!core->storage->find_game(core->storage, match, &past.game)) return;
    const Room *room = map_get(&core->rooms_by_code, past.game.code);
    Result result = past.game.result;
    past.notes.score[result.winner ? result.winner - 1 : 2] = result.reason != REASON_ABORTED;
    if (room && room->game.match == match)
        announce_state_to(session, room);
    else if (room_replay(&past))
        announce_state_to(session, &past);
    record_free(&past.game);
}

static void resume(Session *session) {
    Core *core = session->core;
    int64_t matches[LIMIT_PLAYER_ROOMS];
    int count = core->storage->take_missed(core->storage, session->player->account.id,
                                           core->now.wall_ms - LIMIT_MISSED_RESULT_MS, matches,
                                           LIMIT_PLAYER_ROOMS);
    for (int i = 0; i < count; i++) send_result(session, matches[i]);
    LIST_EACH(seat, &session->player->playing, Seat, link) {
        announce_state_to(session, seat->room);
        announce_turn_to(seat);
        computer_prepare(core, seat->room);
    }
}

static void welcome(Session *session, const char *token) {
    const Player *player = session->player;
    Buf *out = session_reply(session, "welcome");
    write_int(out, "protocol", PROTOCOL_VERSION);
    write_text(out, "name", player->name);
    write_text(out, "token", token);
    write_array(out, "games");
    for (int i = 0; i < GAME_COUNT; i++) write_text(out, NULL, game_list[i]->name);
    write_array_end(out);
    write_bool(out, "registered", player->account.registered);
    write_array(out, "rooms");
    LIST_EACH(seat, &player->finished, Seat, link) write_text(out, NULL, seat->room->game.code);
    LIST_EACH(seat, &player->playing, Seat, link) write_text(out, NULL, seat->room->game.code);
    write_array_end(out);
    write_text(out, "version", TICTACTWO_VERSION);
    session_reply_end(session);
}

/* Checks all that does not depend on who has the name. */
static void check_hello(Session *session, Request *request, const char *name, const char *admin) {
    int64_t protocol = request_int(request, "protocol", INT64_MIN, INT64_MAX, PROTOCOL_VERSION);
    const char *name_fault = name ? names_player_fault(name) : NULL;
    if (session->player)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "This connection has already said hello. Open another for a second player.");
    if (protocol != PROTOCOL_VERSION)
        request_refuse(request, ERROR_UNSUPPORTED_PROTOCOL, "This server speaks protocol %d only.",
                       PROTOCOL_VERSION);
    if (name_fault) request_refuse(request, ERROR_BAD_NAME, "%s", name_fault);
    if (session->token_guesses >= LIMIT_TOKEN_GUESSES && (admin || request_has(request, "token")))
        request_refuse(
            request, ERROR_TOO_MANY_GUESSES,
            "Too many wrong tokens on this connection. Ask the host to reset a lost one.");
    if (admin && !secret_equals(admin, session->core->config.admin_token)) {
        session->token_guesses++;
        request_refuse(request, ERROR_NOT_ADMIN,
                       "That is not the admin token. It is in the file admin-token in the server's "
                       "data folder.");
    }
}

void handle_hello(Session *session, Request *request) {
    Core *core = session->core;
    const char *name = request_text(request, "name"), *token = request_text(request, "token");
    const char *admin = request_text(request, "admin");
    bool onlooker = request_bool(request, "onlooker");
    check_hello(session, request, name, admin);
    if (request->error) return;

    Player *player = name ? player_load(core, name) : NULL;
    bool returning = player && player_has_token(player, token);
    if (onlooker && name && !returning)
        request_refuse(request, ERROR_NAME_TAKEN, "That is not the token of %s.", name);
    if (player && !returning && player_holds_name(player))
        request_refuse(request, ERROR_NAME_TAKEN,
                       "The name %s is taken. Choose another, or give its token.", name);
    if (core->config.members_only && !admin && !(returning && player->account.member))
        request_refuse(request, ERROR_MEMBERS_ONLY,
                       "This server admits only its roster. Give the name and token that you got "
                       "from the host.");
    if (request->error) {
        session->token_guesses += token != NULL;
        return;
    }

    if (onlooker) {
        if (returning)
            session->reads_as = (Sitter){player->account.id, mem_copy_text(player->name)};
        session->is_onlooker = true;
        returning = false;
        name = NULL;
    }
    char invented[NAME_SIZE], fresh[TOKEN_SIZE];
    if (!returning) {
        random_hex(core, fresh, sizeof fresh);
        token = fresh;
        player = player_create(core, name ? name : invent_name(core, invented));
        player_set_token(player, token);
        player_save(core, player);
    } else if (player->session) {
        player_doubt_delivery(core, player);
        session_evict(player->session, ERROR_REPLACED,
                      "Another connection has taken over this name.");
    }
    session->is_admin = admin != NULL;
    snprintf(session->token, sizeof session->token, "%s", token);
    timer_cancel(core, &session->hello_timer);
    player_arrive(core, player, session);
    log_event(&core->config.log, LOG_DEBUG, "hello address=%s name=%s", session->address,
              player->name);
    welcome(session, token);
    if (returning) resume(session);
}

void handle_register(Session *session, Request *request) {
    Core *core = session->core;
    Player *player = session->player;
    Allowance *allowance = &session->group->registrations;
    const char *name = request_text(request, "name");
    if (name && player_find(core, name) != player)
        request_refuse(
            request, ERROR_BAD_REQUEST,
            "register keeps the name given in hello. Say hello with the name that you want.");
    if (!player->account.registered && core->registered >= LIMIT_REGISTRATIONS)
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "This server has its limit of %d registered names. Play as a guest.",
                       LIMIT_REGISTRATIONS);
    if (!player->account.registered &&
        !allowance_left(core, allowance, LIMIT_ADDRESS_REGISTRATIONS, HOUR_MS))
        request_refuse(request, ERROR_RATE_LIMITED,
                       "Your address has registered %d names this hour. Try later.",
                       LIMIT_ADDRESS_REGISTRATIONS);
    if (request->error) return;
    if (!player->account.registered) {
        player->account.registered = true;
        player_save(core, player);
        allowance->used++;
        core->registered++;
        log_event(&core->config.log, LOG_INFO, "registered address=%s name=%s", session->address,
                  player->name);
    }
    Buf *out = session_reply(session, "registered");
    write_text(out, "name", player->name);
    write_text(out, "token", session->token);
    session_reply_end(session);
}
