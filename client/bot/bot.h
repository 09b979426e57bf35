/* A bot on a server: it finds games or waits for them, plays them, and prints each result. */
#pragma once

#include "client/bot/seats.h"

typedef struct {
    LinkConfig link;
    BotPlayer player;

    const Game *game;
    int64_t games;        /* to play before ending; 0 looks for none and never ends */
    int64_t parallel;     /* how many of those may be in play at once */
    const char *room;     /* play there, with rematches, in place of seeking; or NULL */
    const char *opponent; /* play the server's computer at this level; or NULL */
} BotConfig;

/* Returns when the games are played, on SIGINT or SIGTERM, or on a failure. */
bool bot_run(const BotConfig *config, Fault *fault);
