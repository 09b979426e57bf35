/* Names, their tokens' hashes, and the results that their holders missed. */
#include "common/base/text.h"
#include "server/store/tables.h"

static bool find_account(Storage *storage, const char *name, Account *account,
                         char spelling[NAME_SIZE]) {
    Store *store = store_of(storage);
    bool found = false;
    SQL_EACH(row, store,
             "SELECT name, id, token_hash, registered, member, played FROM accounts WHERE name = ?",
             TEXT(name)) {
        *account = (Account){.id = sql_int(row, 1),
                             .registered = sql_int(row, 3),
                             .member = sql_int(row, 4),
                             .played = sql_int(row, 5)};
        Span hash = sql_blob(row, 2);
        found = hash.size == TOKEN_HASH_SIZE && text_copy(spelling, NAME_SIZE, sql_text(row, 0));
        if (found)
            memcpy(account->token_hash, hash.data, hash.size);
        else
            sql_damaged(store, "an account cannot be read");
    }
    return found;
}

static void save_account(Storage *storage, const char *name, const Account *account) {
    SQL_WRITE(store_of(storage),
              "REPLACE INTO accounts (name, id, token_hash, registered, member, played) VALUES (?, "
              "?, ?, ?, ?, ?)",
              TEXT(name), INT(account->id), BLOB(account->token_hash, TOKEN_HASH_SIZE),
              INT(account->registered), INT(account->member), INT(account->played));
}

static void drop_account(Storage *storage, const char *name) {
    SQL_WRITE(store_of(storage), "DELETE FROM accounts WHERE name = ?", TEXT(name));
}

static void list_idle_guests(Storage *storage, Buf *names) {
    SQL_EACH(
        row, store_of(storage),
        "SELECT name FROM accounts INDEXED BY idle_guests WHERE NOT registered AND NOT played") {
        buf_add_text(names, sql_text(row, 0));
        buf_add_char(names, '\0');
    }
}

static int64_t count_registered(Storage *storage) {
    return SQL_NUMBER(store_of(storage), "SELECT count(*) FROM accounts WHERE registered");
}

static void forget_missed(Store *store, int64_t before) {
    SQL_WRITE(store, "DELETE FROM missed WHERE ended_at < ?", INT(before));
}

static void add_missed(Storage *storage, int64_t account, const GameRecord *game) {
    Store *store = store_of(storage);
    forget_missed(store, game->ended_at - LIMIT_MISSED_RESULT_MS);
    SQL_WRITE(store, "REPLACE INTO missed VALUES (?, ?, ?)", INT(account), INT(game->match),
              INT(game->ended_at));
}

static int take_missed(Storage *storage, int64_t account, int64_t since, int64_t *matches,
                       int limit) {
    Store *store = store_of(storage);
    int count = 0;
    SQL_EACH(row, store,
             "SELECT match FROM (SELECT match FROM missed WHERE account = ? AND ended_at >= ? "
             "ORDER BY match DESC LIMIT ?) ORDER BY match",
             INT(account), INT(since), INT(limit)) {
        matches[count++] = sql_int(row, 0);
    }
    if (count) SQL_WRITE(store, "DELETE FROM missed WHERE account = ?", INT(account));
    return count;
}

void accounts_attach(Storage *storage) {
    storage->find_account = find_account;
    storage->save_account = save_account;
    storage->drop_account = drop_account;
    storage->list_idle_guests = list_idle_guests;
    storage->count_registered = count_registered;
    storage->add_missed = add_missed;
    storage->take_missed = take_missed;
}
