/* Writes a review, for the server and for `tictactwo review`. */
#pragma once

#include "common/ai/advice.h"

/* Adds all the fields of a `review` to an open object. There is a judgement for each ply. */
void write_review(Buf *out, const Match *match, const Judgement *judgements);
