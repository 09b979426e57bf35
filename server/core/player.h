/* Names in use. A Player exists while it is connected or has a seat, and through the grace period
 * that follows; its Account outlives it in the storage. */
#pragma once

#include "server/core/world.h"

struct Player {
    Session *session;     /* NULL while away */
    List playing;         /* seats in rooms that are waiting or playing */
    List finished;        /* seats in the others, oldest first */
    int64_t endings_seen; /* core->endings at its last request */
    Account account;
    Timer grace;
    Allowance chat;
    List thinking;     /* rooms where the computer owes this player a move */
    Job *computer_job; /* one at a time, so that players take turns at the workers */
    ListLink link;
    char name[];
};

/* The player in memory with this name, or NULL. */
Player *player_find(const Core *core, const char *name);
/* Finds the player, or brings in its stored account as away; NULL if there is none. */
Player *player_load(Core *core, const char *name);
/* Gives a name a new account, with no token yet, and away. The name must not be held: a guest who
 * had it loses it. The caller then calls player_save. */
Player *player_create(Core *core, const char *name);
void player_save(Core *core, Player *player);
/* A game has started, so the account stays for its history. */
void player_note_played(Core *core, Player *player);
/* After a restart: gives guests who never played a grace period, and so an end. */
void player_load_idle_guests(Core *core);

/* Whether the name is refused to those without its token. */
bool player_holds_name(const Player *player);
void player_set_token(Player *player, const char *token);
bool player_has_token(const Player *player, const char *token);
/* Compares in constant time. */
bool secret_equals(const char *given, const char *secret);

/* Joins a player who is away to a session, and parts them again. */
void player_arrive(Core *core, Player *player, Session *session);
void player_depart(Core *core, Player *player);
/* Marks as missed the results sent since the player was last heard from. */
void player_doubt_delivery(Core *core, Player *player);

/* Frees the memory alone. */
void player_free(Core *core, Player *player);
