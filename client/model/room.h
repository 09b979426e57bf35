/* Turns what a server says about a person's room and its surroundings into their View. */
#pragma once

#include "client/model/view.h"

/* Takes a `state`. The board is shown if the game has changed, or if `show_anyway`. */
void room_take_state(View *view, const Push *push, bool show_anyway);

/* Takes any other message about the room; ignores what is not for showing. */
void room_take_news(View *view, const Push *push);

/* Takes a message that is about no room: the lobby's lists, the table or a tournament. */
void room_take_notice(View *view, const Push *push);

/* Copy a game's start and moves, or all of a finished one, from a message. */
void room_copy_moves(Transcript *record, const PushMoves *played);
void room_copy_record(Transcript *record, const PushRecord *from);
void room_copy_outcome(Transcript *record, const char players[2][NAME_SIZE], Result result);
