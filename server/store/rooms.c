/* An open room to and from its bytes in the journal: its game's values, and then its own. Each is a
 * varint for its kind, and then a number's low and high 32 bits or a run, which for text ends in a
 * NUL. */
#include "common/base/varint.h"
#include "server/store/tables.h"

enum {
    SCORE = GAME_COLUMNS,
    COMPUTER = SCORE + 3,
    LEVEL,
    OFFERS,
    SEATED = OFFERS + 2,
    VALUES = SEATED + 2
};

static void add_value(Buf *out, SqlValue value) {
    varint_add(out, value.kind);
    if (value.kind == SQL_INT) {
        varint_add(out, (uint32_t)value.number);
        varint_add(out, (uint64_t)value.number >> 32);
    } else {
        size_t size = value.kind == SQL_TEXT ? strlen(value.bytes) + 1 : (size_t)value.number;
        varint_add_run(out, (Span){value.bytes, size});
    }
}

static bool take_value(Span *bytes, SqlValue *value) {
    int64_t kind, low, high;
    Span run;
    if (!varint_take(bytes, &kind)) return false;
    if (kind == SQL_INT && varint_take(bytes, &low) && varint_take(bytes, &high))
        *value = INT((int64_t)((uint64_t)high << 32 | (uint64_t)low));
    else if (kind == SQL_BLOB && varint_take_run(bytes, &run))
        *value = BLOB(run.data, run.size);
    else if (kind == SQL_TEXT && varint_take_run(bytes, &run) && memchr(run.data, 0, run.size))
        *value = TEXT(run.data);
    else
        return false;
    return true;
}

void rooms_write(Buf *out, const GameRecord *game, const RoomNotes *notes, const bool seated[2]) {
    SqlValue values[VALUES];
    char start[POSITION_TEXT_SIZE];
    games_write(game, values, start);
    for (int i = 0; i < 3; i++) values[SCORE + i] = INT(notes->score[i]);
    values[COMPUTER] = INT(notes->computer_seat);
    values[LEVEL] = TEXT(notes->computer_seat ? level_name(notes->level) : "");
    for (int i = 0; i < 2; i++) {
        values[OFFERS + i] = INT(notes->offers[i]);
        values[SEATED + i] = INT(seated[i]);
    }
    for (int i = 0; i < VALUES; i++) add_value(out, values[i]);
}

bool rooms_read(Span bytes, StoredRoom *room) {
    SqlValue values[VALUES];
    for (int i = 0; i < VALUES; i++)
        if (!take_value(&bytes, &values[i])) return false;
    RoomNotes *notes = &room->notes;
    *notes = (RoomNotes){.computer_seat = values[COMPUTER].number};
    for (int i = 0; i < 3; i++) notes->score[i] = values[SCORE + i].number;
    for (int i = 0; i < 2; i++) {
        notes->offers[i] = values[OFFERS + i].number;
        room->seated[i] = values[SEATED + i].number;
    }
    return !bytes.size && sql_value_within(values[COMPUTER], 0, 2) &&
           (!notes->computer_seat || level_find(sql_value_text(values[LEVEL]), &notes->level)) &&
           games_read(values, &room->game);
}
