/* Whatever reads as a game is written in a form that reads as the same game. */
#include "common/rules/transcript.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Transcript transcript;
    Fault fault;
    if (!transcript_read((const char *)data, size, &transcript, &fault)) return 0;
    Buf first = {0}, second = {0};
    transcript_write(&transcript, &first);
    CHECK(transcript_read(first.data, first.size, &transcript, &fault));
    transcript_write(&transcript, &second);
    CHECK(!strcmp(first.data, second.data));
    buf_free(&first);
    buf_free(&second);
    return 0;
}
