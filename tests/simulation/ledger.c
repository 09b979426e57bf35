#include "tests/simulation/ledger.h"

#include <stdio.h>
#include <stdlib.h>

bool ledger_require(Ledger *ledger, bool holds, const char *format, ...) {
    if (holds || ledger->broken) return holds;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ledger->fault.text, sizeof ledger->fault.text, format, arguments);
    va_end(arguments);
    ledger->broken = true;
    return false;
}

Entry *ledger_find(Ledger *ledger, int64_t match) {
    LIST_EACH(entry, &ledger->entries, Entry, link) {
        if (entry->match == match) return entry;
    }
    return NULL;
}

int entry_seat(const Entry *entry, const char *name) {
    return !strcmp(name, entry->players[0]) ? 1 : !strcmp(name, entry->players[1]) ? 2 : 0;
}

static void agree(Ledger *ledger, const Entry *entry, bool same, const char *subject) {
    ledger_require(ledger, same, "views of match %d disagree on %s", (int)entry->match, subject);
}

static void see_players(Ledger *ledger, const Entry *entry, const char players[2][NAME_SIZE]) {
    agree(ledger, entry, entry_seat(entry, players[0]) == 1 && entry_seat(entry, players[1]) == 2,
          "the players");
}

void ledger_see_position(Ledger *ledger, Entry *entry, int ply, const Position *position) {
    CHECK(ply <= LEDGER_PLIES);
    Ply *known = &entry->plies[ply];
    agree(ledger, entry, !known->seen || !memcmp(&known->position, position, sizeof *position),
          "a position");
    agree(ledger, entry, !entry->result.reason || ply <= entry->ply, "the length");
    known->seen = true;
    known->position = *position;
    if (ply > entry->ply) entry->ply = ply;
}

/* A move applied twice shows as one that its player did not choose at that ply. */
static void see_move(Ledger *ledger, Entry *entry, int ply, Move move, const Position *after) {
    Ply *from = &entry->plies[ply];
    bool by_computer = !strncmp(entry->players[seat_other(after->seat) - 1], "computer", 8);
    agree(ledger, entry, !from->played || from->played == move, "a move");
    from->played = move;
    if (!ledger_require(ledger, by_computer || from->chosen == move,
                        "match %d has a move applied twice, or never sent, at ply %d",
                        (int)entry->match, ply) ||
        !from->seen || ledger->broken)
        return;
    Position expected = from->position;
    entry->game->play(&expected, move);
    ledger_see_position(ledger, entry, ply + 1, &expected);
}

static void see_result(Ledger *ledger, Entry *entry, int ply, Result result) {
    agree(ledger, entry, ply == entry->ply, "the length");
    agree(ledger, entry, !entry->result.reason || !memcmp(&entry->result, &result, sizeof result),
          "the result");
    bool forfeit = result.reason == REASON_TIMEOUT || result.reason == REASON_ABANDONED;
    ledger_require(ledger, result.winner || !forfeit, "match %d is a drawn forfeit",
                   (int)entry->match);
    entry->result = result;
}

Entry *ledger_see_state(Ledger *ledger, const Push *push) {
    const PushState *state = &push->state;
    Entry *entry = ledger_find(ledger, push->match);
    if (!entry) {
        entry = mem_alloc(sizeof *entry);
        entry->match = push->match;
        entry->game = state->game;
        memcpy(entry->room, push->room, sizeof entry->room);
        memcpy(entry->players, state->players, sizeof entry->players);
        list_append(&ledger->entries, &entry->link);
    }
    agree(ledger, entry, entry->game == state->game && !strcmp(entry->room, push->room),
          "the room");
    see_players(ledger, entry, state->players);
    ledger_see_position(ledger, entry, state->ply, &state->position);
    if (state->ply) {
        Move last;
        entry->game->read_move(&entry->game->start, state->last, &last);
        see_move(ledger, entry, state->ply - 1, last, &state->position);
    }
    if (state->status == PUSH_OVER) see_result(ledger, entry, state->ply, state->result);
    return entry;
}

void ledger_see_record(Ledger *ledger, Entry *entry, const PushRecord *record) {
    see_players(ledger, entry, record->players);
    Position position = record->played.start;
    ledger_see_position(ledger, entry, 0, &position);
    for (int ply = 0; ply < record->played.count && !ledger->broken; ply++) {
        entry->game->play(&position, record->played.moves[ply]);
        see_move(ledger, entry, ply, record->played.moves[ply], &position);
    }
    see_result(ledger, entry, record->played.count, record->result);
}

void ledger_free(Ledger *ledger) {
    LIST_EACH(entry, &ledger->entries, Entry, link) {
        free(entry);
    }
    *ledger = (Ledger){0};
}
