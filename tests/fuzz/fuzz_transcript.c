/* Whatever reads as a game is written in a form that reads as the same game. */
#include "proto/transcript.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Match match;
    Fault fault;
    if (!transcript_read((const char *)data, size, &match, &fault)) return 0;
    Buf first = {0}, second = {0};
    transcript_write(&match, &first);
    match_free(&match);
    CHECK(transcript_read(first.data, first.size, &match, &fault));
    transcript_write(&match, &second);
    CHECK(!strcmp(first.data, second.data));
    match_free(&match);
    buf_free(&first);
    buf_free(&second);
    return 0;
}
