/* Writes what the search found, for the server and for the commands that study games. */
#pragma once

#include "common/ai/advice.h"

/* Writes the value, which is null unless it is proved, and the estimate if that has a key. */
void write_outlook(Buf *out, const char *value_key, const char *estimate_key, Outlook outlook);

/* Adds all the fields of a `review` to an open object. There is a judgement for each ply. */
void write_review(Buf *out, const Match *match, const Judgement *judgements);
