/* Requests about finished games: records, reviews and histories. */
#include <inttypes.h>

#include "common/ai/value.h"
#include "common/base/text.h"
#include "proto/writer.h"
#include "server/core/commands.h"
#include "server/core/describe.h"
#include "server/core/jobs.h"

/* Whose private games the session sees, and whose history it gets by default. */
static Sitter reader_of(const Session *session) {
    if (session->reads_as.name) return session->reads_as;
    return (Sitter){session->player->account.id, session->player->name};
}

static bool may_see(const Session *session, const GameRecord *game) {
    int64_t id = reader_of(session).id;
    return !game->terms.is_private || session->is_admin || game->players[0].id == id ||
           game->players[1].id == id;
}

/* Loads and replays the game if the session may see it, and the caller then frees it. Otherwise
 * refuses the request. */
static bool load_game(Session *session, Request *request, GameRecord *game, Replay *replay) {
    Storage *storage = session->core->storage;
    request_need(request, "match");
    int64_t match = request_int(request, "match", 0, INT64_MAX, 0);
    bool found = !request->error && storage->find_game(storage, match, game);
    bool visible = found && may_see(session, game);
    if (visible && record_replay(game, replay)) return true;
    if (found) record_free(game);
    if (visible)
        request_refuse(request, ERROR_FAILED,
                       "The record of match %" PRId64 " is damaged. Tell the host.", match);
    request_refuse(request, ERROR_NO_SUCH_MATCH,
                   "There is no finished public game with the match number %" PRId64 ".", match);
    return false;
}

static void describe_game(Buf *out, const GameRecord *game) {
    write_int(out, "match", game->match);
    write_text(out, "game", game->terms.game->name);
    describe_players(out, game);
    describe_result(out, game->result);
}

void handle_record(Session *session, Request *request) {
    GameRecord game;
    Replay replay;
    if (!load_game(session, request, &game, &replay)) return;
    const Terms *terms = &game.terms;
    Buf *out = session_reply(session, "record");
    describe_game(out, &game);
    write_text(out, "room", game.code);
    describe_position(out, "start", terms->game, &terms->start);
    write_int(out, "move_limit", terms->move_limit);
    describe_moves(out, "moves", terms->game, replay.moves, replay.ply);
    write_array(out, "positions");
    Position position = terms->start;
    for (int ply = 0; ply < replay.ply; ply++) {
        terms->game->play(&position, replay.moves[ply]);
        describe_position(out, NULL, terms->game, &position);
    }
    write_array_end(out);
    Picture picture;
    terms->game->picture(&position, &picture);
    describe_line(out, &picture);
    write_int(out, "started_at", game.started_at);
    write_int(out, "ended_at", game.ended_at);
    write_bool(out, "private", terms->is_private);
    describe_tournament(out, terms);
    session_reply_end(session);
    record_free(&game);
}

typedef struct {
    Job job;
    GameRecord game; /* with no steps, and its names in `names` */
    char names[2][NAME_SIZE];
    Replay replay;
    bool judged;
    Judgement judgements[];
} Review;

static void judge(Job *job) {
    Review *review = (Review *)job;
    const Game *game = review->game.terms.game;
    review->judged = job->table || !table_needed(game);
    Position position = review->game.terms.start;
    for (int ply = 0; review->judged && ply < review->replay.ply; ply++) {
        review->judgements[ply] =
            value_judge(game, job->table, &position, review->replay.moves[ply]);
        game->play(&position, review->replay.moves[ply]);
    }
}

static void reply_review(Core *core, Job *job) {
    Review *review = (Review *)job;
    if (!review->judged) {
        if (core->table_state == TABLE_ABSENT)
            session_fail(job->session, ERROR_FAILED,
                         "The server could not build its table. Tell the host.");
        else
            session_fail(job->session, ERROR_TABLE_BUILDING,
                         "The server is solving the game, which it does only once. Ask again when "
                         "the table is ready.");
        if (core->table) jobs_send_table_news(job->session); /* it came while this job was out */
        return;
    }
    const Game *game = review->game.terms.game;
    Position position = review->game.terms.start;
    Buf *out = session_reply(job->session, "review");
    describe_game(out, &review->game);
    describe_position(out, "start", game, &position);
    write_array(out, "plies");
    for (int ply = 0; ply < review->replay.ply; ply++) {
        const Judgement *judgement = &review->judgements[ply];
        write_object(out, NULL);
        write_int(out, "seat", position.seat);
        describe_move(out, "move", game, review->replay.moves[ply]);
        game->play(&position, review->replay.moves[ply]);
        describe_position(out, "position", game, &position);
        write_int(out, "best", judgement->best);
        write_int(out, "value", judgement->value);
        write_text(out, "verdict", verdict_code(judgement->verdict));
        describe_move(out, "better", game, judgement->better);
        write_object_end(out);
    }
    write_array_end(out);
    session_reply_end(job->session);
}

void handle_review(Session *session, Request *request) {
    GameRecord game;
    Replay replay;
    if (!load_game(session, request, &game, &replay)) return;
    Review *review = mem_alloc(sizeof *review + replay.ply * sizeof(Judgement));
    review->job = (Job){judge, reply_review, session};
    review->game = (GameRecord){.match = game.match, .terms = game.terms, .result = game.result};
    review->replay = replay;
    for (int i = 0; i < 2; i++) {
        text_copy(review->names[i], NAME_SIZE, game.players[i].name);
        review->game.players[i].name = review->names[i];
    }
    jobs_submit(session->core, &review->job, table_needed(game.terms.game));
    record_free(&game);
}

static void describe_past_game(Buf *out, Storage *storage, int64_t match, const char *name) {
    GameRecord game;
    if (!storage->find_game(storage, match, &game)) return;
    int plies = 0;
    Span steps = record_steps(&game);
    for (Step step; record_next_step(&steps, &step);) plies += !step.refusal;
    write_object(out, NULL);
    describe_game(out, &game);
    write_int(out, "seat", text_same(name, game.players[0].name) ? 1 : 2);
    write_int(out, "plies", plies);
    write_int(out, "ended_at", game.ended_at);
    write_object_end(out);
    record_free(&game);
}

void handle_history(Session *session, Request *request) {
    Storage *storage = session->core->storage;
    const char *name = request_text(request, "name");
    if (!name) name = reader_of(session).name;
    int limit = request_int(request, "limit", 1, LIMIT_PAGE, DEFAULT_PAGE);
    Account account;
    char spelling[NAME_SIZE];
    bool known = storage->find_account(storage, name, &account, spelling);
    HistoryQuery query = {name, request_game(request, NULL), reader_of(session).id,
                          request_int(request, "before", 0, INT64_MAX, INT64_MAX), limit + 1};
    if (request->error) return;
    int64_t matches[LIMIT_PAGE + 1];
    int count = storage->list_history(storage, &query, matches);
    Totals totals = storage->count_history(storage, &query);
    if (!known && !count && !totals.wins && !totals.losses && !totals.draws) {
        request_refuse(request, ERROR_NO_SUCH_PLAYER, "Nobody called %.128s has played here.",
                       name);
        return;
    }
    Buf *out = session_reply(session, "history");
    write_text(out, "name", known ? spelling : name);
    write_object(out, "totals");
    write_int(out, "wins", totals.wins);
    write_int(out, "losses", totals.losses);
    write_int(out, "draws", totals.draws);
    write_object_end(out);
    write_array(out, "games");
    for (int i = 0; i < count && i < limit; i++) describe_past_game(out, storage, matches[i], name);
    write_array_end(out);
    if (count > limit)
        write_int(out, "next", matches[limit - 1]);
    else
        write_null(out, "next");
    session_reply_end(session);
}
