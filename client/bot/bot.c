#include "client/bot/bot.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/bot/seats.h"
#include "common/base/text.h"
#include "proto/writer.h"

/* The ids of our requests, by what their replies mean. */
enum { ID_CAUGHT_UP = 1, ID_ENTER, ID_MISSED_RESULT };

typedef struct {
    const BotConfig *config;
    uv_loop_t loop;
    uv_signal_t signals[2];
    Outlet out, errors;
    Link *link; /* NULL once the bot has stopped */
    Mind mind;
    Seats seats;
    int awaited; /* replies that must come before we know how many games we have */
    int64_t wins, losses, draws, others;
    bool welcomed, failed;
    Fault fault;
} Bot;

static void stop(Bot *bot) {
    if (!bot->link) return;
    link_close(bot->link);
    bot->link = NULL;
    seats_clear(&bot->seats);
    mind_close(&bot->mind);
}

static void fail(Bot *bot, const char *cause) {
    bot->failed = true;
    fault_format(&bot->fault, "%s", cause);
    stop(bot);
}

static int64_t finished(const Bot *bot) {
    return bot->wins + bot->losses + bot->draws + bot->others;
}

/* Requests */

static void send_and_free(Bot *bot, Buf *request, int id) {
    if (id) write_int(request, "id", id);
    write_message_end(request);
    link_send(bot->link, request);
    buf_free(request);
    bot->awaited += id != 0;
}

static void send_simple(Bot *bot, const char *type, const char *room, int id) {
    Buf request = {0};
    write_message(&request, type);
    if (room) write_text(&request, "room", room);
    send_and_free(bot, &request, id);
}

static void open_game(Bot *bot) {
    const BotConfig *config = bot->config;
    Buf request = {0};
    write_message(&request, config->room || config->opponent ? "create" : "seek");
    write_text(&request, "game", config->game->name);
    if (config->room) write_text(&request, "room", config->room);
    if (config->opponent) {
        write_text(&request, "opponent", config->opponent);
        write_int(&request, "seat", 1 + (finished(bot) + (int64_t)bot->seats.playing) % 2);
    }
    send_and_free(bot, &request, ID_ENTER);
}

/* Ends the bot, or looks for one more game, if it is time to. */
static void advance(Bot *bot) {
    const BotConfig *config = bot->config;
    if (!bot->link || !config->games || bot->awaited) return;
    int64_t playing = (int64_t)bot->seats.playing;
    bool waiting = bot->seats.all.count > bot->seats.playing;
    /* A command that lost the last game on time is still owed its diagnosis. */
    if (finished(bot) >= config->games && !playing && !mind_is_busy(&bot->mind))
        stop(bot);
    else if (!config->room && !waiting && playing < config->parallel &&
             finished(bot) + playing < config->games)
        open_game(bot);
}

/* Results */

static void count_result(Bot *bot, const Push *push, const char players[2][NAME_SIZE],
                         Result result, int plies) {
    int seat = text_same(players[0], link_name(bot->link)) ? 1 : 2;
    bool aborted = result.reason == REASON_ABORTED, won = result.winner == seat;
    ++*(aborted ? &bot->others : won ? &bot->wins : result.winner ? &bot->losses : &bot->draws);
    const char *verb = aborted         ? "no result with"
                       : won           ? "beat"
                       : result.winner ? "lost to"
                                       : "drew with";
    outlet_say(&bot->out, "Match %" PRId64 ": %s %s (%s, seat %d, %d %s)", push->match, verb,
               players[seat_other(seat) - 1], reason_code(result.reason), seat, plies,
               plies == 1 ? "ply" : "plies");
}

static bool is_our_room(const Bot *bot, const char *room) {
    return bot->config->room && text_same(room, bot->config->room);
}

static void take_state(Bot *bot, const Push *push) {
    const PushState *state = &push->state;
    if (state->status == PUSH_PLAYING) {
        seats_play(&bot->seats, push->room, push->match);
        return;
    }
    BotSeat *seat = seats_enter(&bot->seats, push->room);
    if (state->status == PUSH_WAITING) return;
    /* The end of a game that this run never saw in play is old news. */
    if (seat->playing && seat->match == push->match)
        count_result(bot, push, state->players, state->result, state->ply);
    seats_remove(&bot->seats, seat);
    if (is_our_room(bot, push->room) && finished(bot) < bot->config->games)
        send_simple(bot, "rematch", push->room, 0);
}

/* The server has now told of every game that goes on. Any other ended while the link was dying,
 * and its last state was sent into the void. */
static void catch_up(Bot *bot) {
    LIST_EACH(seat, &bot->seats.all, BotSeat, link) {
        if (seat->confirmed) continue;
        if (seat->playing) {
            Buf request = {0};
            write_message(&request, "record");
            write_int(&request, "match", seat->match);
            send_and_free(bot, &request, ID_MISSED_RESULT);
        }
        seats_remove(&bot->seats, seat);
    }
    const char *room = bot->config->room;
    if (room && !map_get(&bot->seats.by_room, room)) send_simple(bot, "join", room, ID_ENTER);
}

static void take_error(Bot *bot, const Push *push) {
    ErrorCode code = push->error.code;
    if (push->id == ID_MISSED_RESULT)
        bot->others++;
    else if (push->id == ID_ENTER && code == ERROR_NO_SUCH_ROOM)
        open_game(bot);
    else if (push->id == ID_ENTER && code == ERROR_ROOM_EXISTS)
        send_simple(bot, "join", bot->config->room, ID_ENTER);
    else if (push->id == ID_ENTER)
        fail(bot, push->error.message);
    else if (code != ERROR_NOT_PLAYING) /* a resignation that the clock overtook */
        outlet_say(&bot->errors, "tictactwo: the server says: %s", push->error.message);
}

static void take_rejection(Bot *bot, const Push *push) {
    BotSeat *seat = map_get(&bot->seats.by_room, push->room);
    if (!push->rejected.yours || push->rejected.refusal >= REFUSAL_NOT_PLAYING || !seat) return;
    outlet_say(&bot->errors, "tictactwo: match %" PRId64 ": the server refused %s: %s", seat->match,
               push->rejected.move, push->rejected.message);
    seats_take_answer(&bot->seats, seat, NULL,
                      &(Answer){ANSWER_ILLEGAL, .diagnosis = {"played a move that was refused."}});
}

/* The room has closed, or the opponent has left it. */
static void take_parting(Bot *bot, const Push *push) {
    BotSeat *seat = map_get(&bot->seats.by_room, push->room);
    if (seat && push->type == PUSH_CLOSED) seats_remove(&bot->seats, seat);
    if (!is_our_room(bot, push->room) || bot->seats.playing) return;
    if (finished(bot) < bot->config->games)
        fail(bot, "the opponent has left the room, or it was closed");
    else
        stop(bot);
}

static void on_push(void *owner, const Push *push) {
    Bot *bot = owner;
    if (push->id) bot->awaited--;
    switch (push->type) {
    case PUSH_WELCOME:
        LIST_EACH(seat, &bot->seats.all, BotSeat, link) seat->confirmed = false;
        bot->awaited = 0;
        send_simple(bot, "ping", NULL, ID_CAUGHT_UP);
        break;
    case PUSH_PONG:
        catch_up(bot);
        break;
    case PUSH_JOINED:
        seats_enter(&bot->seats, push->room);
        break;
    case PUSH_STATE:
        take_state(bot, push);
        break;
    case PUSH_TURN:
        if (push->turn.yours) seats_take_turn(&bot->seats, push);
        break;
    case PUSH_RECORD:
        count_result(bot, push, push->record.players, push->record.result,
                     push->record.played.count);
        break;
    case PUSH_OFFER:
        if (push->offer == PUSH_OFFER_REMATCH &&
            !(bot->config->games && is_our_room(bot, push->room)))
            send_simple(bot, bot->config->games ? "leave" : "rematch", push->room, 0);
        break;
    case PUSH_PRESENCE:
    case PUSH_CLOSED:
        if (push->type == PUSH_CLOSED || push->presence.left) take_parting(bot, push);
        break;
    case PUSH_TOURNAMENT:
        outlet_say(&bot->out, "Tournament %" PRId64 " (%s): %s", push->tournament.id,
                   push->tournament.name, push->tournament.status);
        break;
    case PUSH_REJECTED:
        take_rejection(bot, push);
        break;
    case PUSH_ERROR:
        take_error(bot, push);
        break;
    default:
        break;
    }
    advance(bot);
}

static void on_status(void *owner, LinkStatus status, const char *detail) {
    Bot *bot = owner;
    if (status == LINK_FAILED) {
        fail(bot, detail);
        return;
    }
    if (*detail)
        outlet_say(&bot->errors, "tictactwo: %s%s", detail,
                   status == LINK_DOWN ? "; reconnecting" : "");
    if (status == LINK_DOWN) return;
    if (bot->welcomed)
        outlet_say(&bot->errors, "tictactwo: reconnected");
    else
        outlet_say(&bot->out, "Connected as %s.%s", link_name(bot->link),
                   bot->config->games ? "" : " Waiting for games; Ctrl-C ends it.");
    bot->welcomed = true;
}

static void report_fault(Bot *bot, const Question *question, const Answer *answer, bool in_play) {
    char position[POSITION_TEXT_SIZE];
    question->game->write_position(&question->position, position);
    outlet_say(&bot->errors, "tictactwo: match %" PRId64 ", position \"%s\": the command %s",
               question->match, position, answer->diagnosis.text);
    if (answer->kind == ANSWER_CANNOT_START)
        fail(bot, "there is no command to play with");
    else
        outlet_say(&bot->errors, "tictactwo: %s; the command starts again for the next.",
                   in_play ? "resigning that game" : "that game is over");
}

static void on_answer(void *owner, Thought *thought, const Question *question,
                      const Answer *answer) {
    Bot *bot = owner;
    if (thought)
        seats_take_answer(&bot->seats, CONTAINER_OF(thought, BotSeat, thought), question->game,
                          answer);
    if (answer->kind != ANSWER_MOVE) report_fault(bot, question, answer, thought != NULL);
    advance(bot);
}

static void on_signal(uv_signal_t *signal, int number UNUSED) { stop(signal->data); }

static void start(Bot *bot) {
    const BotConfig *config = bot->config;
    bot->link = link_open(&bot->loop, &config->link, &(LinkEvents){bot, on_push, on_status});
    bot->seats = (Seats){bot->link, &bot->mind, config->move_ms};
    Fault cause, fault;
    if (mind_open(&bot->mind, &bot->loop, &config->mind, &bot->errors, on_answer, bot, &cause))
        return;
    fault_format(&fault, "the command cannot be started: %s", cause.text);
    fail(bot, fault.text);
}

bool bot_run(const BotConfig *config, Fault *fault) {
    Bot *bot = mem_alloc(sizeof *bot);
    bot->config = config;
    CHECK(!uv_loop_init(&bot->loop));
    outlet_open(&bot->out, &bot->loop, STDOUT_FILENO);
    outlet_open(&bot->errors, &bot->loop, STDERR_FILENO);
    for (size_t i = 0; i < COUNT_OF(bot->signals); i++) {
        uv_signal_init(&bot->loop, &bot->signals[i]);
        bot->signals[i].data = bot;
        uv_signal_start(&bot->signals[i], on_signal, i ? SIGTERM : SIGINT);
        uv_unref((uv_handle_t *)&bot->signals[i]);
    }
    start(bot);
    uv_run(&bot->loop, UV_RUN_DEFAULT);

    if (finished(bot))
        outlet_say(&bot->out,
                   "Played %" PRId64 ": won %" PRId64 ", lost %" PRId64 ", drew %" PRId64 ".",
                   finished(bot), bot->wins, bot->losses, bot->draws);
    for (size_t i = 0; i < COUNT_OF(bot->signals); i++)
        uv_close((uv_handle_t *)&bot->signals[i], NULL);
    outlet_close(&bot->errors);
    outlet_close(&bot->out);
    uv_run(&bot->loop, UV_RUN_DEFAULT);
    CHECK(!uv_loop_close(&bot->loop));
    bool done = !bot->failed;
    *fault = bot->fault;
    free(bot);
    return done;
}
