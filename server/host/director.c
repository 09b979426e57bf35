#include "server/host/director.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/ai/openings.h"
#include "common/ai/value.h"
#include "proto/writer.h"
#include "server/core/jobs.h"
#include "server/host/ratings.h"
#include "server/host/seating.h"
#include "server/tournament/pairing.h"

enum { PAST_EVENTS_KEPT = 8 };

static void wake_all(Core *core) {
    LIST_EACH(event, &core->events, Event, link) timer_set(core, &event->timer, 0);
}

static void woken(Core *core, Timer *timer) {
    director_advance(core, CONTAINER_OF(timer, Event, timer));
}

static List *list_of(Core *core, const Event *event) {
    return event->tournament.status == TOURNAMENT_FINISHED ? &core->past_events : &core->events;
}

static void event_free(Core *core, Event *event) {
    LIST_EACH(game, &event->live, LiveGame, link) free(game);
    timer_cancel(core, &event->timer);
    list_remove(list_of(core, event), &event->link);
    tournament_free(&event->tournament);
    free(event);
}

static void enlist(Core *core, Event *event) {
    list_append(list_of(core, event), &event->link);
    if (core->past_events.count > PAST_EVENTS_KEPT)
        event_free(core, CONTAINER_OF(core->past_events.first, Event, link));
}

static void forgive_absence(const Core *core, Event *event) {
    event->idle_since_ms = INT64_MAX;
    for (int i = 0; i < event->tournament.entrant_count; i++)
        event->attendance[i] = (Attendance){.away_since_ms = core->now.ms};
}

static Event *adopt(Core *core, const Tournament *tournament) {
    Event *event = mem_alloc(sizeof *event);
    event->tournament = *tournament;
    event->timer.fire = woken;
    event->unsaved_page = -1;
    forgive_absence(core, event);
    enlist(core, event);
    return event;
}

static void announce(Core *core, const Tournament *tournament) {
    const char *status = tournament_status_code(tournament->status);
    log_event(&core->config.log, LOG_INFO, "tournament id=%" PRId64 " status=%s", tournament->id,
              status);
    Buf news = {0};
    write_message(&news, "tournament");
    write_int(&news, "tournament", tournament->id);
    write_text(&news, "name", tournament->settings.name);
    write_text(&news, "status", status);
    write_message_end(&news);
    for (int i = 0; i < tournament->entrant_count; i++) {
        const Player *player = player_find(core, tournament->entrants[i].name);
        if (player) session_push(player->session, &news);
    }
    buf_free(&news);
}

static void set_status(Core *core, Event *event, TournamentStatus status) {
    if (event->tournament.status == status) return;
    list_remove(list_of(core, event), &event->link);
    event->tournament.status = status;
    enlist(core, event);
    announce(core, &event->tournament);
}

static void grade(Core *core, Fixture *fixture) {
    GameRecord record;
    Replay replay;
    fixture->graded = true;
    if (!core->storage->find_game(core->storage, fixture->match, &record)) return;
    const Game *game = record.terms.game;
    Position position = record.terms.start;
    int plies = record_replay(&record, &replay) ? replay.ply : 0;
    for (int ply = 0; ply < plies; ply++) {
        Judgement judgement = value_judge(game, core->table, &position, replay.moves[ply]);
        fixture->moves[position.seat - 1]++;
        fixture->kept[position.seat - 1] += verdict_keeps_value(judgement.verdict);
        game->play(&position, replay.moves[ply]);
    }
    record_free(&record);
}

/* Not done as each game ends, because just after a restart the table is not there yet. */
static void grade_all(Core *core, Event *event) {
    for (int i = 0; i < event->tournament.fixture_count; i++) {
        Fixture *fixture = &event->tournament.fixtures[i];
        if (!fixture->match || !fixture_is_over(fixture) || fixture->graded) continue;
        grade(core, fixture);
        seating_touch(core, event, i);
    }
}

static void choose_openings(Core *core, Tournament *tournament) {
    TournamentSettings *settings = &tournament->settings;
    if (settings->openings)
        settings->openings = openings_choose(settings->game, core->table, settings->seed,
                                             (int)settings->openings, tournament->openings);
}

static bool pair_more(Core *core, Event *event) {
    int index = event->tournament.fixture_count;
    if (!pairing_extend(&event->tournament)) return false;
    for (; index < event->tournament.fixture_count; index++) seating_touch(core, event, index);
    return true;
}

static void play_on(Core *core, Event *event) {
    Tournament *tournament = &event->tournament;
    if (tournament->status == TOURNAMENT_PREPARING) {
        choose_openings(core, tournament);
        set_status(core, event, TOURNAMENT_RUNNING);
    }
    grade_all(core, event);
    while (tournament->status == TOURNAMENT_RUNNING && !seating_fill(core, event))
        if (!pair_more(core, event)) set_status(core, event, TOURNAMENT_FINISHED);
}

void director_advance(Core *core, Event *event) {
    if (core->table || !table_needed(event->tournament.settings.game))
        play_on(core, event);
    else if (event->tournament.status != TOURNAMENT_PAUSED)
        jobs_need_table(core, NULL);
    seating_save(core, event);
    core->storage->host->save_tournament(core->storage, &event->tournament);
}

Event *director_enter(Core *core, Tournament *tournament) {
    Storage *storage = core->storage;
    char *name = tournament->settings.name;
    tournament->id = storage->host->last_tournament(storage) + 1;
    if (!*name) snprintf(name, NAME_SIZE, "Tournament %" PRId64, tournament->id);
    for (int i = 0; i < tournament->entrant_count; i++)
        storage->host->save_entrant(storage, tournament, i);
    Event *event = adopt(core, tournament);
    *tournament = (Tournament){0};
    return event;
}

Event *director_find(const Core *core, int64_t id) {
    const List *lists[] = {&core->events, &core->past_events};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_EACH(event, lists[i], Event, link) {
            if (event->tournament.id == id) return event;
        }
    return NULL;
}

Event *director_load(Core *core, int64_t id) {
    Event *event = director_find(core, id);
    Tournament tournament;
    if (!event && core->storage->host->find_tournament(core->storage, id, &tournament))
        return adopt(core, &tournament);
    return event;
}

void director_pause(Core *core, Event *event) { set_status(core, event, TOURNAMENT_PAUSED); }

void director_resume(Core *core, Event *event) {
    forgive_absence(core, event);
    set_status(core, event,
               event->tournament.fixture_count ? TOURNAMENT_RUNNING : TOURNAMENT_PREPARING);
}

void director_stop(Core *core, Event *event) {
    Tournament *tournament = &event->tournament;
    LIST_EACH(game, &event->live, LiveGame, link) {
        room_finish(core, game->room, (Result){0, REASON_ABORTED});
    }
    tournament->settings.rounds = 0; /* so that a replay does not bring back the rest */
    for (int i = 0; i < tournament->fixture_count; i++) {
        Fixture *fixture = &tournament->fixtures[i];
        tournament->settings.rounds = fixture->round;
        if (!fixture_is_waiting(fixture)) continue;
        fixture->result.reason = REASON_ABORTED;
        seating_touch(core, event, i);
    }
    set_status(core, event, TOURNAMENT_FINISHED);
}

void director_set_withdrawn(Core *core, Event *event, int entrant, bool withdrawn) {
    event->tournament.entrants[entrant].withdrawn = withdrawn;
    core->storage->host->save_entrant(core->storage, &event->tournament, entrant);
    LIST_EACH(game, &event->live, LiveGame, link) {
        const int16_t *pair = event->tournament.fixtures[game->fixture].entrants;
        if (withdrawn && (pair[0] == entrant || pair[1] == entrant))
            room_finish(core, game->room, (Result){pair[0] == entrant ? 2 : 1, REASON_RESIGNED});
    }
}

void director_strike(Core *core, Event *event, int index) {
    const Tournament *tournament = &event->tournament;
    Fixture *fixture = &tournament->fixtures[index];
    const int16_t *pair = fixture->entrants;
    LIST_EACH(game, &event->live, LiveGame, link) {
        if (game->fixture == index) room_finish(core, game->room, (Result){0, REASON_ABORTED});
    }
    if (fixture->match && fixture->result.reason != REASON_ABORTED)
        ratings_take_back(core, tournament->settings.game, tournament->entrants[pair[0]].name,
                          tournament->entrants[pair[1]].name, fixture->rating_gain);
    *fixture = (Fixture){
        .entrants = {pair[0], pair[1]}, .round = fixture->round, .opening = fixture->opening};
    seating_touch(core, event, index);
}

void director_note_presence(Core *core, const Player *player) {
    if (!player->account.registered) return;
    LIST_EACH(event, &core->events, Event, link) {
        int entrant = tournament_find_entrant(&event->tournament, player->name);
        if (entrant == ENTRANT_NONE) continue;
        event->attendance[entrant].away_since_ms = core->now.ms;
        event->attendance[entrant].silent_games = 0;
        timer_set(core, &event->timer, 0);
    }
}

void director_note_result(Core *core, const Room *room, double rating_gain) {
    Event *event = director_find(core, room->game.terms.tournament);
    if (!event) return;
    LIST_EACH(game, &event->live, LiveGame, link) {
        if (game->room != room) continue;
        Fixture *fixture = &event->tournament.fixtures[game->fixture];
        fixture->result = room->game.result;
        fixture->rating_gain = rating_gain;
        seating_touch(core, event, game->fixture);
        seating_save(core, event);
        seating_release(core, event, game);
        break;
    }
    wake_all(core); /* the players may be entered in others too */
}

void director_table_changed(Core *core) {
    LIST_EACH(event, &core->past_events, Event, link) {
        if (core->table) timer_set(core, &event->timer, 0); /* its last games may be ungraded */
    }
    LIST_EACH(event, &core->events, Event, link) {
        if (!table_needed(event->tournament.settings.game)) continue;
        if (core->table) {
            timer_set(core, &event->timer, 0);
            continue;
        }
        director_pause(core, event);
        core->storage->host->save_tournament(core->storage, &event->tournament);
    }
}

bool director_restore(Core *core) {
    TournamentSummary list[LIMIT_TOURNAMENTS];
    int count = core->storage->host->list_tournaments(core->storage, true, list, LIMIT_TOURNAMENTS);
    while (count--) {
        Event *event = director_load(core, list[count].id);
        if (!event || !seating_restore(core, event)) return false;
    }
    wake_all(core);
    return true;
}

void director_free(Core *core) {
    LIST_EACH(event, &core->events, Event, link) event_free(core, event);
    LIST_EACH(event, &core->past_events, Event, link) event_free(core, event);
}
