#include "proto/review.h"

#include "proto/messages.h"
#include "proto/writer.h"

void write_outlook(Buf *out, const char *value_key, const char *estimate_key, Outlook outlook) {
    if (outlook.proved)
        write_int(out, value_key, outlook.value);
    else
        write_null(out, value_key);
    if (estimate_key) write_real(out, estimate_key, outlook.estimate);
}

void write_review(Buf *out, const Match *match, const Judgement *judgements) {
    const Game *game = match->terms.game;
    Position position = match->terms.start;
    write_unless_zero(out, "match", match->number);
    write_text(out, "game", game->name);
    write_players(out, match);
    write_position(out, "start", game, &position);
    write_result(out, game, match->result);
    write_array(out, "plies");
    for (const Judgement *ply = judgements; ply < judgements + match->ply; ply++) {
        game->play(&position, ply->move);
        write_object(out, NULL);
        write_int(out, "seat", ply->seat);
        write_move(out, "move", game, ply->move);
        write_position(out, "position", game, &position);
        write_outlook(out, "best", "best_estimate", ply->best);
        write_outlook(out, "value", "estimate", ply->played);
        write_text(out, "verdict", verdict_code(ply->verdict));
        write_move(out, "better", game, ply->better);
        write_object_end(out);
    }
    write_array_end(out);
}
