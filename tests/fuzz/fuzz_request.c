/* A request's line, read with every accessor. Its id and its refusal must make a reply that is
 * JSON. */
#include <jansson.h>

#include "common/games/list.h"
#include "proto/limits.h"
#include "proto/names.h"
#include "proto/request.h"
#include "proto/writer.h"

static void read_fields(Request *request) {
    const char *name = request_text(request, "name"), *room = request_text(request, "room");
    CHECK(!name || names_player_fault(name) || strlen(name) < NAME_SIZE);
    CHECK(!room || names_room_fault(room) || strlen(room) < CODE_SIZE);
    int64_t seat = request_int(request, "seat", 1, 2, 1);
    CHECK(seat == 1 || seat == 2);
    TimeControl clock = request_clock(request);
    CHECK(clock.initial_ms >= 0 && clock.initial_ms <= LIMIT_CLOCK_MS);
    const char *texts[2];
    CHECK(request_texts(request, "names", texts, COUNT_OF(texts)) <= COUNT_OF(texts));
    CHECK(request_game(request, game_list[0]));
    request_bool(request, "private");
    CHECK(request_move(request) || request->error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Request request;
    Buf id = {0}, reply = {0};
    if (request_parse(&request, (const char *)data, size, &id)) read_fields(&request);
    write_message(&reply, "error");
    write_text(&reply, "message", request.error ? request.fault.text : NULL);
    if (id.size) write_raw(&reply, "id", id.data);
    write_message_end(&reply);
    json_t *json = json_loadb(reply.data, reply.size, 0, NULL);
    CHECK(json);
    json_decref(json);
    request_free(&request);
    buf_free(&id);
    buf_free(&reply);
    return 0;
}
