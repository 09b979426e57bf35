/* A whole game as a value, and the short text form in which people read and type one:
 *
 *     game: tictactwo
 *     player 1: ann
 *     player 2: bob
 *     moves: A2 c6 D5 b8 m1
 *     result: 1-0 resigned
 *
 * docs/playing.md describes the form. A Transcript owns no memory. */
#pragma once

#include "common/base/buf.h"
#include "common/rules/result.h"

enum {
    TRANSCRIPT_NAME_SIZE = 129,
    TRANSCRIPT_TEXT_LIMIT = 64 * 1024, /* bytes: what to pass to files_read */
};

typedef struct {
    const Game *game;
    char players[2][TRANSCRIPT_NAME_SIZE]; /* printable; empty when unknown */
    Position start;
    int move_limit;
    int plies;
    Move moves[GAME_MAX_PLIES]; /* each legal where it stands */
    Result result;              /* REASON_NONE while unfinished */
} Transcript;

/* A game with no moves yet, from the usual start and with the usual limit. */
void transcript_init(Transcript *transcript, const Game *game);

/* The position after the first `ply` moves. */
Position transcript_position(const Transcript *transcript, int ply);

/* Plays a move as typed, and sets the result if it ends the game. A refusal changes nothing. */
Refusal transcript_play(Transcript *transcript, const char *text);

void transcript_write(const Transcript *transcript, Buf *out);

/* Reads `size` bytes of the text form. The fault names the line and the cause. */
bool transcript_read(const char *text, size_t size, Transcript *transcript, Fault *fault);
