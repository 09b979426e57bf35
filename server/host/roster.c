#include "server/host/roster.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/map.h"
#include "common/base/text.h"
#include "proto/names.h"
#include "proto/writer.h"

/* Lists of names */

static void gather_names(Buf *accounts, Request *request) {
    const char *texts[LIMIT_ROSTER_NAMES];
    size_t count = request_texts(request, "names", texts, LIMIT_ROSTER_NAMES);
    if (roster_count(accounts) + count > LIMIT_ROSTER_NAMES)
        request_refuse(request, ERROR_LIMIT_REACHED, "A list holds at most %d names.",
                       LIMIT_ROSTER_NAMES);
    for (size_t i = 0; i < count && !request->error; i++) {
        Account account = {0};
        const char *fault = names_form_fault(texts[i]);
        if (fault) request_refuse(request, ERROR_BAD_NAME, "\"%.80s\": %s", texts[i], fault);
        text_copy(account.name, sizeof account.name, texts[i]);
        buf_add(accounts, &account, sizeof account);
    }
}

void handle_admin_names(Session *session, Request *request) {
    Buf *sent_ahead = core_asker(session).notes;
    request_need(request, "names");
    gather_names(sent_ahead, request);
    if (request->error) {
        buf_free(sent_ahead);
        return;
    }
    reply_ok(session);
}

Buf roster_take_names(Session *session, Request *request) {
    Buf accounts = {0};
    SWAP(accounts, *core_asker(session).notes);
    gather_names(&accounts, request);
    int count = roster_count(&accounts);
    int64_t total = request_int(request, "total", 0, INT64_MAX, count);
    if (total != count)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "%d names came, not %" PRId64 ". Send them all again.", count, total);
    Map seen = {0};
    NameKey *keys = mem_alloc((count + 1) * sizeof *keys);
    for (int i = 0; i < count && !request->error; i++) {
        Account *listed = roster_at(&accounts, i);
        keys[i] = names_key(listed->name);
        if (map_get(&seen, keys[i].text))
            request_refuse(request, ERROR_BAD_REQUEST, "%s is listed twice.", listed->name);
        Account found = account_named(session, request, listed->name);
        const char *fault = found.registered ? NULL : names_player_fault(listed->name);
        if (fault) request_refuse(request, ERROR_BAD_NAME, "\"%s\": %s", listed->name, fault);
        listed->id = found.id;
        if (found.registered) *listed = found;
        if (!request->error) map_add(&seen, keys[i].text, listed);
    }
    map_free(&seen);
    free(keys);
    return accounts;
}

/* Tokens */

static void issue_token(Core *core, Account *account) {
    char token[TOKEN_SIZE];
    core_config(core)->random_bytes(&account->salt, sizeof account->salt);
    token_derive(core, account->salt, token, sizeof token);
    core_update_account(core, account, token);
}

static void describe_member(Buf *out, const Core *core, const Account *account,
                            const char *status) {
    char token[TOKEN_SIZE];
    token_derive(core, account->salt, token, sizeof token);
    bool known = token_hashes_to(token, account->token_hash);
    write_object(out, NULL);
    write_text(out, "name", account->name);
    write_text(out, "token", known ? token : NULL);
    write_text(out, "status", known ? status : "own_token");
    if (!known && account->salt) write_bool(out, "lost", true);
    write_object_end(out);
}

/* Frees `players`, which holds the array's elements. */
static void reply_roster(Session *session, Buf *players) {
    Buf *out = reply_begin(session, "roster");
    write_array(out, "players");
    buf_add_text(out, buf_text(players));
    write_array_end(out);
    reply_end(session);
    buf_free(players);
}

/* Requests */

static void enrol(Buf *out, Core *core, const Account *listed) {
    Account account = *listed;
    const char *status = listed->member ? "member" : "new";
    if (!listed->registered && core_register(core, listed->name, &account)) status = "guest";
    account.member = true;
    if (!listed->registered)
        issue_token(core, &account);
    else if (!listed->member)
        core_update_account(core, &account, NULL);
    describe_member(out, core, &account, status);
}

static void check_import(Session *session, Request *request, const Buf *accounts) {
    Asker asker = core_asker(session);
    Buf roster = accounts_on_roster(session, request);
    int members = roster_count(&roster);
    int64_t registered = core_count_registered(asker.core);
    buf_free(&roster);
    for (int i = 0; i < roster_count(accounts); i++) {
        const Account *account = roster_at(accounts, i);
        members += !account->member;
        registered += !account->registered;
        if (account->id && account->id == asker.account && !account->registered)
            request_refuse(request, ERROR_NOT_ALLOWED,
                           "This connection is using the name %s. Say hello with another.",
                           account->name);
    }
    if (members > LIMIT_ROSTER_NAMES)
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "The roster would have %d names, and the limit is %d. Remove some first.",
                       members, LIMIT_ROSTER_NAMES);
    if (registered > LIMIT_REGISTRATIONS)
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "That would pass the limit of %d registered names.", LIMIT_REGISTRATIONS);
}

void handle_admin_import(Session *session, Request *request) {
    Core *core = core_asker(session).core;
    Buf accounts = roster_take_names(session, request), players = {0};
    check_import(session, request, &accounts);
    if (!request->error) {
        int count = roster_count(&accounts);
        for (int i = 0; i < count; i++) enrol(&players, core, roster_at(&accounts, i));
        log_event(&core_config(core)->log, LOG_INFO, "roster imported names=%d", count);
        reply_roster(session, &players);
    }
    buf_free(&accounts);
}

void handle_admin_roster(Session *session, Request *request) {
    Buf accounts = accounts_on_roster(session, request), players = {0};
    if (!request->error) {
        for (int i = 0; i < roster_count(&accounts); i++)
            describe_member(&players, core_asker(session).core, roster_at(&accounts, i), "member");
        reply_roster(session, &players);
    }
    buf_free(&accounts);
}

static Account find_registered(Session *session, Request *request) {
    request_need(request, "name");
    const char *name = request_text(request, "name");
    Account account = account_named(session, request, name);
    if (name && !account.registered)
        request_refuse(request, ERROR_NO_SUCH_PLAYER, "%.128s is not registered.", name);
    return account;
}

void handle_admin_reset(Session *session, Request *request) {
    Core *core = core_asker(session).core;
    Account account = find_registered(session, request);
    if (request->error) return;
    issue_token(core, &account);
    log_event(&core_config(core)->log, LOG_INFO, "token reset name=%s",
              log_value(account.name).text);
    Buf players = {0};
    describe_member(&players, core, &account, "reset");
    reply_roster(session, &players);
    core_shut_out(core, account.id, "The host has given this name a new token.");
}

void handle_admin_remove(Session *session, Request *request) {
    Core *core = core_asker(session).core;
    Account account = find_registered(session, request);
    if (request->error) return;
    account.member = false;
    core_update_account(core, &account, NULL);
    log_event(&core_config(core)->log, LOG_INFO, "roster removed name=%s",
              log_value(account.name).text);
    reply_ok(session);
    if (core_config(core)->members_only)
        core_shut_out(core, account.id, "The host has taken you off the roster.");
}
