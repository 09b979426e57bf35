#include "tests/simulation/audit.h"

/* Decodes the first message of the wanted type that the request brings; if none, *push is {0}. */
PRINTF_LIKE(5, 6)
static bool query(Rig *rig, Session *session, PushType wanted, Push *push, const char *format,
                  ...) {
    Buf line = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&line, format, arguments);
    va_end(arguments);
    core_receive(rig->core, session, line.data, line.size);
    buf_free(&line);

    Fault fault;
    CHECK(core_commit(rig->core, &fault));
    *push = (Push){0};
    for (Output output; core_take_output(rig->core, &output); buf_free(&output.lines)) {
        Framer framer = {.limit = LIMIT_REPLY_BYTES};
        Span rest = {output.lines.data, output.lines.size}, message;
        while (push->type != wanted && framer_next(&framer, &rest, &message) == FRAMER_LINE) {
            CHECK(push_decode(message, push, &fault));
            if (push->type != wanted) push_free(push);
        }
    }
    return push->type == wanted;
}

static void audit_match(Rig *rig, Ledger *ledger, Entry *entry) {
    Session *session = core_connect(rig->core, rig, "192.0.2.99");
    Push push;
    CHECK(query(rig, session, PUSH_WELCOME, &push, "{\"type\":\"hello\"}"));
    push_free(&push);
    int match = (int)entry->match;
    bool kept;
    if (query(rig, session, PUSH_RECORD, &push, "{\"type\":\"record\",\"match\":%d}", match)) {
        kept = push.record.played.count >= entry->ply;
        if (kept) ledger_see_record(ledger, entry, &push.record);
    } else {
        kept = !entry->result.reason &&
               query(rig, session, PUSH_STATE, &push, "{\"type\":\"watch\",\"room\":\"%s\"}",
                     entry->room) &&
               push.match == match && push.state.ply >= entry->ply;
        if (kept) ledger_see_state(ledger, &push);
    }
    ledger_require(ledger, kept, "something that was seen of match %d is lost", match);
    push_free(&push);
    core_disconnect(rig->core, session);
}

static void audit_name(Rig *rig, Ledger *ledger, const Actor *actor) {
    Session *session = core_connect(rig->core, rig, "192.0.2.99");
    const char *hello = "{\"type\":\"hello\",\"name\":\"%s\",\"token\":\"%s\"}";
    Push refusal, welcome = {0};
    bool kept = query(rig, session, PUSH_ERROR, &refusal, hello, actor->name, "wrong") &&
                query(rig, session, PUSH_WELCOME, &welcome, hello, actor->name, actor->token);
    ledger_require(ledger, kept, "the token of %s is lost", actor->name);
    push_free(&refusal);
    push_free(&welcome);
    core_disconnect(rig->core, session);
}

void audit(Rig *rig, Ledger *ledger, const Actor *actors, size_t count) {
    LIST_EACH(entry, &ledger->entries, Entry, link) {
        audit_match(rig, ledger, entry);
    }
    for (const Actor *actor = actors; actor < actors + count; actor++) {
        bool holds_name = actor->registered;
        LIST_EACH(entry, &ledger->entries, Entry, link) {
            holds_name |= !entry->result.reason && entry_seat(entry, actor->name);
        }
        if (holds_name) audit_name(rig, ledger, actor);
    }
}
