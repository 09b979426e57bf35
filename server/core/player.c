#include "server/core/player.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <stdlib.h>

#include "server/core/announce.h"
#include "server/core/computer.h"
#include "server/core/hooks.h"

Player *player_find(const Core *core, const char *name) {
    return map_get(&core->players_by_name, name);
}

void player_free(Core *core, Player *player) {
    computer_forget_player(player);
    timer_cancel(core, &player->grace);
    map_remove(&core->players_by_name, player->name);
    list_remove(&core->players, &player->link);
    free(player);
}

/* Lets go of a player who is away and in no unfinished game. */
static void release(Core *core, Player *player) {
    while (player->finished.first) room_leave(core, LIST_ITEM(player->finished.first, Seat, link));
    if (!player->account.registered && !player->account.played)
        core->storage->drop_account(core->storage, player->name);
    player_free(core, player);
}

/* When both have been away for the whole grace period, as after a restart, the game is lost by the
 * one that it was waiting for. */
static void forfeit(Core *core, Seat *seat) {
    Room *room = seat->room;
    const Player *other = seat_opposite(seat)->player;
    if (other && !other->session && other->grace.node.due_ms <= core->now.ms)
        seat = room_seat(room, room->position.seat);
    room_finish(core, room, (Result){seat_other(seat_number(seat)), REASON_ABANDONED});
}

static void grace_over(Core *core, Timer *timer) {
    Player *player = CONTAINER_OF(timer, Player, grace);
    while (player->playing.first) {
        Seat *seat = LIST_ITEM(player->playing.first, Seat, link);
        if (room_status(seat->room) == ROOM_PLAYING)
            forfeit(core, seat);
        else
            room_leave(core, seat);
    }
    release(core, player);
}

static Player *add(Core *core, const char *name, const Account *account) {
    size_t name_size = strlen(name) + 1;
    Player *player = mem_alloc(sizeof *player + name_size);
    memcpy(player->name, name, name_size);
    player->account = *account;
    player->grace.fire = grace_over;
    timer_set(core, &player->grace, core->config.grace_ms);
    map_add(&core->players_by_name, player->name, player);
    list_append(&core->players, &player->link);
    return player;
}

Player *player_load(Core *core, const char *name) {
    Player *player = player_find(core, name);
    Account account;
    char spelling[NAME_SIZE];
    if (!player && core->storage->find_account(core->storage, name, &account, spelling))
        return add(core, spelling, &account);
    return player;
}

Player *player_create(Core *core, const char *name) {
    Player *earlier = player_find(core, name);
    if (earlier) {
        CHECK(!player_holds_name(earlier));
        release(core, earlier);
    }
    uint64_t bits;
    core->config.random_bytes(&bits, sizeof bits);
    return add(core, name, &(Account){.id = (int64_t)(bits >> 1 | 1)});
}

void player_save(Core *core, Player *player) {
    core->storage->save_account(core->storage, player->name, &player->account);
}

void player_note_played(Core *core, Player *player) {
    if (player->account.played) return;
    player->account.played = true;
    player_save(core, player);
}

void player_load_idle_guests(Core *core) {
    Buf names = {0};
    core->storage->list_idle_guests(core->storage, &names);
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1)
        player_load(core, names.data + at);
    buf_free(&names);
}

bool player_holds_name(const Player *player) {
    return player->account.registered || player->session || player->playing.count;
}

/* Tokens are 128 random bits, so a fast hash with no salt is enough. */
static void hash(const char *token, uint8_t digest[TOKEN_HASH_SIZE]) {
    CHECK(SHA256((const unsigned char *)token, strlen(token), digest));
}

static bool hashes_to(const char *token, const uint8_t expected[TOKEN_HASH_SIZE]) {
    if (!token) return false;
    uint8_t digest[TOKEN_HASH_SIZE];
    hash(token, digest);
    return !CRYPTO_memcmp(digest, expected, sizeof digest);
}

void player_set_token(Player *player, const char *token) {
    hash(token, player->account.token_hash);
}

bool player_has_token(const Player *player, const char *token) {
    return hashes_to(token, player->account.token_hash);
}

bool secret_equals(const char *given, const char *secret) {
    if (!secret) return false;
    uint8_t digest[TOKEN_HASH_SIZE];
    hash(secret, digest);
    return hashes_to(given, digest);
}

static void announce_everywhere(Core *core, Player *player) {
    core->config.host->note_presence(core, player);
    LIST_EACH(seat, &player->playing, Seat, link) announce_presence(core, seat, false);
    LIST_EACH(seat, &player->finished, Seat, link) announce_presence(core, seat, false);
}

void player_arrive(Core *core, Player *player, Session *session) {
    CHECK(!player->session);
    player->session = session;
    player->endings_seen = core->endings;
    session->player = player;
    timer_cancel(core, &player->grace);
    announce_everywhere(core, player);
}

void player_depart(Core *core, Player *player) {
    player->session->player = NULL;
    player->session = NULL;
    LIST_EACH(seat, &player->playing, Seat, link) {
        if (seat->room->seek) room_leave(core, seat);
    }
    /* Always through the timer: whoever closed the session may still be holding the player. */
    bool seated = player->playing.count || player->finished.count;
    timer_set(core, &player->grace, seated ? core->config.grace_ms : 0);
    announce_everywhere(core, player);
}

void player_doubt_delivery(Core *core, Player *player) {
    LIST_EACH(seat, &player->finished, Seat, link) {
        if (seat->room->ending > player->endings_seen)
            core->storage->add_missed(core->storage, player->account.id, &seat->room->game);
    }
}
