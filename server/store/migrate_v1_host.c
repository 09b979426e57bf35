/* Ratings and tournaments as format 1 kept them: by name, and with fixtures packed 32 to a row. The
 * numbers are only copied here; they are checked whenever a tournament is read. */
#include <inttypes.h>

#include "common/base/varint.h"
#include "server/store/host_tables.h"

enum { FIXTURES_IN_A_PAGE = 32 };

/* A packed fixture is these, as varints. */
enum {
    MATCH,
    ROUND,
    OPENING,  /* from 0 */
    ENTRANTS, /* from 1; the second is 0 for a bye */
    WINNER = ENTRANTS + 2,
    REASON,
    GRADED,
    MOVES,
    KEPT = MOVES + 2,
    GAIN = KEPT + 2, /* the low and high 32 bits of a double */
    FIELDS = GAIN + 2
};

static const char *const reasons[] = {NULL,     "line",     "board_full", "move_limit",
                                      "agreed", "resigned", "timeout",    "abandoned",
                                      "absent", "illegal",  "aborted"};

static bool copy_fixture(Sql *sql, int64_t tournament, int64_t number, Span *packed) {
    int64_t field[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        if (!varint_take(packed, &field[i])) return false;
    if (field[REASON] >= (int64_t)COUNT_OF(reasons)) return false;
    union {
        uint64_t bits;
        double real;
    } gain = {(uint64_t)field[GAIN + 1] << 32 | (uint64_t)field[GAIN]};
    SQL_WRITE(sql, "INSERT INTO fixtures VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", INT(tournament),
              INT(number), INT(field[MATCH]), INT(field[ROUND]), INT(field[OPENING] + 1),
              INT(field[ENTRANTS]), INT(field[ENTRANTS + 1]), INT(field[WINNER]),
              TEXT(reasons[field[REASON]]), INT(field[GRADED]), INT(field[MOVES]),
              INT(field[MOVES + 1]), INT(field[KEPT]), INT(field[KEPT + 1]), REAL(gain.real));
    return true;
}

void host_tables_migrate_v1(Sql *sql) {
    sql_script(sql, "INSERT INTO ratings SELECT game, id, rating, games "
                    " FROM v1_ratings JOIN v1_accounts USING (name);"
                    "INSERT INTO tournaments SELECT * FROM v1_tournaments;"
                    "INSERT INTO entrants SELECT tournament, number + 1, id, withdrawn "
                    " FROM v1_accounts JOIN v1_entrants USING (name)");
    SQL_EACH(row, sql, "SELECT tournament, page, packed FROM v1_fixtures") {
        int64_t tournament = sql_int(row, 0);
        int64_t number = (int64_t)sqlite3_column_int(row, 1) * FIXTURES_IN_A_PAGE;
        for (Span packed = sql_blob(row, 2); packed.size && !sql->failed;)
            if (!copy_fixture(sql, tournament, ++number, &packed))
                sql_damaged(sql, "tournament %" PRId64 " cannot be read", tournament);
    }
}
