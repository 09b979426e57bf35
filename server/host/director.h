/* Runs tournaments. Whatever might let one go on only wakes it; it then looks at everything afresh,
 * at the end of the pass. A game's result and its fixture are stored in one transaction, so a crash
 * can neither lose a game nor count it twice. */
#pragma once

#include "server/core/room.h"
#include "server/host/storage.h"

/* What is not stored about an entrant. A restart begins it anew. */
typedef struct {
    int64_t away_since_ms, rests_until_ms;
    int silent_games; /* lost on time in a row, without a move */
} Attendance;

typedef struct {
    Room *room;
    int fixture;
    ListLink link;
} LiveGame;

/* A tournament in memory: each unfinished one, and a few finished ones that were asked about. The
 * core owns them; a finished one may go whenever another is found or finishes. */
typedef struct {
    Tournament tournament;
    List live;
    Timer timer;
    int unsaved_page;      /* of fixtures, or -1 */
    int64_t idle_since_ms; /* INT64_MAX while there is something to play */
    ListLink link;
    Attendance attendance[LIMIT_ENTRANTS];
} Event;

/* For the core's hooks. director_restore comes after the rooms', and is false for damage. */
bool director_restore(Core *core);
void director_free(Core *core);
void director_note_presence(Core *core, const Player *player);
void director_note_result(Core *core, const Room *room, double rating_gain);
void director_table_changed(Core *core);

/* Takes over a planned tournament and gives it an id. */
Event *director_enter(Core *core, Tournament *tournament);
/* NULL if it is not in memory; director_load then brings it in, if it exists. */
Event *director_find(const Core *core, int64_t id);
Event *director_load(Core *core, int64_t id);

/* What a host can do. Each leaves the rest to director_advance. */
void director_pause(Core *core, Event *event);
/* Also reopens a finished tournament. Absent entrants get a new wait. */
void director_resume(Core *core, Event *event);
void director_stop(Core *core, Event *event);
void director_set_withdrawn(Core *core, Event *event, int entrant, bool withdrawn);
/* Strikes out a fixture's game, so that it waits to be played again. */
void director_strike(Core *core, Event *event, int fixture);
/* Does all that can be done now, and stores the tournament. */
void director_advance(Core *core, Event *event);
