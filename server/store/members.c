/* What is kept about registered names beside their accounts: token salts and ratings. */
#include "common/base/text.h"
#include "server/store/tables.h"

static int list_members(Storage *storage, Name *names, int limit) {
    int count = 0;
    SQL_EACH(row, store_of(storage),
             "SELECT name FROM accounts WHERE registered AND member = 1 ORDER BY name LIMIT ?",
             INT(limit)) {
        text_copy(names[count++].text, NAME_SIZE, sql_text(row, 0));
    }
    return count;
}

static int64_t find_salt(Storage *storage, const char *name) {
    return SQL_NUMBER(store_of(storage), "SELECT salt FROM salts WHERE name = ?", TEXT(name));
}

static void save_salt(Storage *storage, const char *name, int64_t salt) {
    SQL_WRITE(store_of(storage), "REPLACE INTO salts VALUES (?, ?)", TEXT(name), INT(salt));
}

static Rating read_rating(sqlite3_stmt *row) {
    Rating rating = {.value = sqlite3_column_double(row, 1), .games = sql_int(row, 2)};
    text_copy(rating.name.text, NAME_SIZE, sql_text(row, 0));
    return rating;
}

static void find_rating(Storage *storage, const Game *game, Rating *rating) {
    Name name = rating->name;
    SQL_EACH(row, store_of(storage),
             "SELECT name, rating, games FROM ratings WHERE game = ? AND name = ?",
             TEXT(game->name), TEXT(name.text)) {
        *rating = read_rating(row);
    }
}

static void save_rating(Storage *storage, const Game *game, const Rating *rating) {
    SQL_WRITE(store_of(storage), "REPLACE INTO ratings VALUES (?, ?, ?, ?)", TEXT(game->name),
              TEXT(rating->name.text), REAL(rating->value), INT(rating->games));
}

static int list_ratings(Storage *storage, const Game *game, Rating *best, int limit) {
    int count = 0;
    SQL_EACH(row, store_of(storage),
             "SELECT name, rating, games FROM ratings WHERE game = ? AND games > 0 "
             "ORDER BY rating DESC, name LIMIT ?",
             TEXT(game->name), INT(limit)) {
        best[count++] = read_rating(row);
    }
    return count;
}

void members_attach(Storage *storage) {
    storage->host->list_members = list_members;
    storage->host->find_salt = find_salt;
    storage->host->save_salt = save_salt;
    storage->host->find_rating = find_rating;
    storage->host->save_rating = save_rating;
    storage->host->list_ratings = list_ratings;
}
