/* What the core needs kept. Writes join one open transaction, which later reads see and `commit`
 * ends. No call reports a failure: the first is remembered and fails the commit, so nothing that
 * followed from it is ever sent. Callbacks must not use the storage. */
#pragma once

#include "common/ai/level.h"
#include "server/core/core.h"
#include "server/core/record.h"

enum { TOKEN_HASH_SIZE = 32 };

typedef struct {
    int64_t id; /* random; a new holder of the name gets a new one */
    uint8_t token_hash[TOKEN_HASH_SIZE];
    bool registered;
    bool member; /* on the host's roster */
    bool played; /* a guest who never did is forgotten on leaving */
} Account;

/* What a room holds beside its present game. */
typedef struct {
    int score[3];      /* wins by seat, and draws */
    int computer_seat; /* or 0 */
    Level level;
    bool offers[2]; /* by seat: of a draw while playing, of a rematch once over */
} RoomNotes;

typedef struct {
    GameRecord game;
    RoomNotes notes;
    bool seated[2]; /* a player has the seat and has not left */
} StoredRoom;

typedef struct {
    const char *name;
    const Game *game; /* NULL for all */
    int64_t viewer;   /* the account whose private games are included */
    int64_t before;   /* only earlier matches */
    int limit;
} HistoryQuery;

typedef struct {
    int64_t wins, losses, draws;
} Totals;

struct Storage {
    bool (*commit)(Storage *storage, Fault *fault);
    /* Whether there is anything to commit, a failure included. */
    bool (*pending)(const Storage *storage);

    /* Names match in any ASCII letter case; `spelling` gets the stored one. */
    bool (*find_account)(Storage *storage, const char *name, Account *account,
                         char spelling[NAME_SIZE]);
    void (*save_account)(Storage *storage, const char *name, const Account *account);
    void (*drop_account)(Storage *storage, const char *name);
    /* Appends the names, each with its NUL, that have neither registered nor played. */
    void (*list_idle_guests)(Storage *storage, Buf *names);
    int64_t (*count_registered)(Storage *storage);

    int64_t (*last_match)(Storage *storage);
    void (*save_last_match)(Storage *storage, int64_t match);

    /* Open rooms live in a journal. This gives them by match; the caller frees each game and the
     * array. */
    StoredRoom *(*load_rooms)(Storage *storage, size_t *count);
    void (*save_room)(Storage *storage, const GameRecord *game, const RoomNotes *notes,
                      const bool seated[2]);
    /* Cheaper than saving the room again: adds its game's steps from byte `offset` on. */
    void (*add_steps)(Storage *storage, const GameRecord *game, size_t offset);
    void (*drop_room)(Storage *storage, const GameRecord *game);
    /* Forgets what the journal held at the call before this one. Rooms last saved before then must
     * be saved again in this transaction. */
    void (*begin_epoch)(Storage *storage);

    /* Keeps a game that has ended, for ever. */
    void (*archive_game)(Storage *storage, const GameRecord *game);
    /* Finds only games that have ended. The caller frees a game that was found. */
    bool (*find_game)(Storage *storage, int64_t match, GameRecord *game);
    /* Fills `matches`, newest first, and returns how many. */
    int (*list_history)(Storage *storage, const HistoryQuery *query, int64_t *matches);
    Totals (*count_history)(Storage *storage, const HistoryQuery *query);

    /* Results that an account may not have seen. They are forgotten once taken, or
     * LIMIT_MISSED_RESULT_MS after the game. */
    void (*add_missed)(Storage *storage, int64_t account, const GameRecord *game);
    int (*take_missed)(Storage *storage, int64_t account, int64_t since, int64_t *matches,
                       int limit);

    struct HostStorage *host; /* server/host/storage.h */
};
