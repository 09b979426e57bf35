/* The roster. A member's token is derived from the admin token and a stored salt, so the host can
 * print it again while the database alone gives none away. */
#include <openssl/hmac.h>
#include <stdio.h>
#include <stdlib.h>

#include "proto/writer.h"
#include "server/host/commands.h"
#include "server/host/namelist.h"

static void derive_token(const Core *core, int64_t salt, char token[TOKEN_SIZE]) {
    const char *key = core->config.admin_token;
    unsigned char message[8], digest[EVP_MAX_MD_SIZE];
    for (size_t i = 0; i < sizeof message; i++) message[i] = (uint64_t)salt >> 8 * i;
    CHECK(HMAC(EVP_sha256(), key, (int)strlen(key), message, sizeof message, digest, NULL));
    for (size_t i = 0; i < TOKEN_SIZE / 2; i++) snprintf(token + 2 * i, 3, "%02x", digest[i]);
}

static void issue_token(Core *core, Player *player) {
    int64_t salt;
    char token[TOKEN_SIZE];
    core->config.random_bytes(&salt, sizeof salt);
    derive_token(core, salt, token);
    player_set_token(player, token);
    core->storage->host->save_salt(core->storage, player->name, salt);
}

static void describe_member(Buf *out, Core *core, const Player *player, const char *status) {
    char token[TOKEN_SIZE];
    derive_token(core, core->storage->host->find_salt(core->storage, player->name), token);
    bool known = player_has_token(player, token);
    write_object(out, NULL);
    write_text(out, "name", player->name);
    write_text(out, "token", known ? token : NULL);
    write_text(out, "status", known ? status : "own_token");
    write_object_end(out);
}

/* `players` holds the array's elements. */
static void reply_roster(Session *session, Buf *players) {
    Buf *out = session_reply(session, "roster");
    write_array(out, "players");
    buf_add_text(out, buf_text(players));
    write_array_end(out);
    session_reply_end(session);
    buf_free(players);
}

/* The guest's games must not pass to the name's new owner. */
static void turn_out_guest(Core *core, Player *guest) {
    if (guest->session)
        session_evict(guest->session, ERROR_KICKED,
                      "This name is now on the roster. Connect with the token from the host.");
    while (guest->playing.first) {
        Seat *seat = LIST_ITEM(guest->playing.first, Seat, link);
        if (room_status(seat->room) == ROOM_PLAYING)
            room_finish(core, seat->room, (Result){0, REASON_ABORTED});
        else
            room_leave(core, seat);
    }
}

static void enrol(Buf *out, Core *core, const char *name) {
    Player *player = player_load(core, name);
    const char *status = player && player->account.member ? "member" : "new";
    if (player && !player->account.registered && player_holds_name(player)) {
        turn_out_guest(core, player);
        status = "guest";
    }
    if (!player || !player->account.registered) {
        player = player_create(core, name);
        player->account.registered = true;
        core->registered++;
        issue_token(core, player);
    }
    player->account.member = true;
    player_save(core, player);
    describe_member(out, core, player, status);
}

static void check_import(Session *session, Request *request, NameList list) {
    Core *core = session->core;
    NameList members = namelist_members(core);
    free(members.names);
    int64_t registered = core->registered;
    for (int i = 0; i < list.count && !request->error; i++) {
        const Player *player = player_load(core, list.names[i].text);
        members.count += !player || !player->account.member;
        registered += !player || !player->account.registered;
        if (player && player == session->player && !player->account.registered)
            request_refuse(request, ERROR_NOT_ALLOWED,
                           "This connection is using the name %s. Say hello with another.",
                           player->name);
    }
    if (members.count > LIMIT_ROSTER_NAMES)
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "The roster would have %d names, and the limit is %d. Remove some first.",
                       members.count, LIMIT_ROSTER_NAMES);
    if (registered > LIMIT_REGISTRATIONS)
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "That would pass the limit of %d registered names.", LIMIT_REGISTRATIONS);
}

void handle_admin_import(Session *session, Request *request) {
    NameList list = namelist_take(session, request);
    check_import(session, request, list);
    if (!request->error) {
        Buf players = {0};
        for (int i = 0; i < list.count; i++) enrol(&players, session->core, list.names[i].text);
        log_event(&session->core->config.log, LOG_INFO, "roster imported names=%d", list.count);
        reply_roster(session, &players);
    }
    free(list.names);
}

void handle_admin_roster(Session *session, Request *request UNUSED) {
    NameList list = namelist_members(session->core);
    Buf players = {0};
    for (int i = 0; i < list.count; i++) {
        const Player *player = player_load(session->core, list.names[i].text);
        if (player) describe_member(&players, session->core, player, "member");
    }
    reply_roster(session, &players);
    free(list.names);
}

static Player *lookup_registered(Session *session, Request *request) {
    request_need(request, "name");
    const char *name = request_text(request, "name");
    Player *player = request->error ? NULL : player_load(session->core, name);
    if (player && player->account.registered) return player;
    if (name) request_refuse(request, ERROR_NO_SUCH_PLAYER, "%.128s is not registered.", name);
    return NULL;
}

/* Closes every connection that got in by the player's token. */
static void shut_out(Core *core, const Player *player, const char *why) {
    LIST_EACH(session, &core->sessions, Session, link) {
        if (session == player->session || session->reads_as.id == player->account.id)
            session_evict(session, ERROR_KICKED, why);
    }
}

void handle_admin_reset(Session *session, Request *request) {
    Core *core = session->core;
    Player *player = lookup_registered(session, request);
    if (!player) return;
    issue_token(core, player);
    player_save(core, player);
    log_event(&core->config.log, LOG_INFO, "token reset name=%s", player->name);
    Buf players = {0};
    describe_member(&players, core, player, "reset");
    reply_roster(session, &players);
    shut_out(core, player, "The host has given this name a new token.");
}

void handle_admin_remove(Session *session, Request *request) {
    Player *player = lookup_registered(session, request);
    if (!player) return;
    player->account.member = false;
    player_save(session->core, player);
    log_event(&session->core->config.log, LOG_INFO, "roster removed name=%s", player->name);
    session_reply_ok(session);
    if (session->core->config.members_only)
        shut_out(session->core, player, "The host has taken you off the roster.");
}
