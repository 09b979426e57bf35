/* What may name a player or a room. Each check gives a sentence on what is wrong, or NULL. */
#pragma once

#define COMPUTER_NAME_PREFIX "computer ("

const char *names_player_fault(const char *name);
const char *names_room_fault(const char *code);
