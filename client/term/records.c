#include "client/term/records.h"

#include <stdlib.h>

#include "client/model/room.h"
#include "common/base/files.h"
#include "proto/writer.h"

bool records_load(const char *path, Transcript *record, Fault *fault) {
    Buf text = {0};
    Fault cause;
    bool loaded = files_read(path, TRANSCRIPT_TEXT_LIMIT, &text, fault) &&
                  (transcript_read(text.data, text.size, record, &cause) ||
                   FAIL(fault, "%s: %s", path, cause.text));
    buf_free(&text);
    return loaded;
}

Ask *records_connect(const LinkConfig *config, Fault *fault) {
    LinkConfig as = *config;
    as.identity = IDENTITY_ONLOOKER;
    Ask *ask = ask_open(&as, fault);
    bool token_typed = config->token && config->token != getenv("TICTACTWO_TOKEN");
    if (ask || token_typed || !config->name) return ask;
    /* A saved name may have gone to someone else, and an exported token may be another name's. */
    as.name = as.token = NULL;
    Fault ignored;
    return ask_open(&as, &ignored);
}

bool records_fetch(const LinkConfig *config, int64_t match, Transcript *record, Fault *fault) {
    Ask *ask = records_connect(config, fault);
    if (!ask) return false;
    Buf request = {0};
    write_message(&request, "record");
    write_int(&request, "match", match);
    Push reply;
    bool found = ask_for(ask, &request, PUSH_RECORD, &reply, fault);
    if (found) room_copy_record(record, &reply.record);
    push_free(&reply);
    ask_close(ask);
    return found;
}
