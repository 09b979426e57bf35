/* A tournament's standings, printed once or kept up to date on a terminal with its boards. Each
 * starts from a desk whose latest reply is `standings`. */
#pragma once

#include "client/admin/desk.h"

void scoreboard_print(const Desk *desk);

/* Waits for the tournament to finish, through any restart of the server, and prints the final
 * standings. Meanwhile a terminal shows them live; otherwise progress goes to standard error. */
bool scoreboard_follow(Desk *desk);
