/* Turns a tournament's waiting fixtures into games, or into forfeits. For the director only. */
#pragma once

#include "server/host/director.h"

/* Starts or decides every fixture that it can, and sets the event's timer for those that wait on
 * time. False once none is waiting or in play. */
bool seating_fill(Core *core, Event *event);

/* Has a changed fixture stored. Changes come in runs, so its page is written only when the next is
 * on another, or by seating_save, which must follow before the commit. */
void seating_touch(Core *core, Event *event, int fixture);
void seating_save(Core *core, Event *event);

/* Frees a live game that has ended, and with it its players. */
void seating_release(Core *core, Event *event, LiveGame *game);

/* Finds the restored room of each fixture in play. False if one is missing. */
bool seating_restore(Core *core, Event *event);
