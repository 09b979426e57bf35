#include "server/host/namelist.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/map.h"
#include "common/base/text.h"
#include "proto/names.h"
#include "server/host/commands.h"

static int count_sent(const Session *session) { return (int)(session->names.size / sizeof(Name)); }

static void gather(Session *session, Request *request) {
    const char *texts[LIMIT_ROSTER_NAMES];
    size_t count = request_texts(request, "names", texts, LIMIT_ROSTER_NAMES);
    if (count_sent(session) + count > LIMIT_ROSTER_NAMES)
        request_refuse(request, ERROR_LIMIT_REACHED, "A list holds at most %d names.",
                       LIMIT_ROSTER_NAMES);
    for (size_t i = 0; i < count && !request->error; i++) {
        Name name = {0};
        const char *fault = names_player_fault(texts[i]);
        if (fault) request_refuse(request, ERROR_BAD_NAME, "\"%.80s\": %s", texts[i], fault);
        text_copy(name.text, sizeof name.text, texts[i]);
        buf_add(&session->names, &name, sizeof name);
    }
}

void handle_admin_names(Session *session, Request *request) {
    request_need(request, "names");
    gather(session, request);
    if (request->error)
        buf_truncate(&session->names, 0);
    else
        session_reply_ok(session);
}

NameList namelist_take(Session *session, Request *request) {
    gather(session, request);
    NameList list = {(Name *)session->names.data, count_sent(session)};
    session->names = (Buf){0};
    int64_t total = request_int(request, "total", 0, INT64_MAX, list.count);
    if (total != list.count)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "%d names came, not %" PRId64 ". Send them all again.", list.count, total);
    Map seen = {0};
    for (int i = 0; i < list.count && !request->error; i++) {
        Name *name = &list.names[i];
        if (map_get(&seen, name->text))
            request_refuse(request, ERROR_BAD_REQUEST, "%s is listed twice.", name->text);
        else
            map_add(&seen, name->text, name);
    }
    map_free(&seen);
    return list;
}

NameList namelist_members(Core *core) {
    Name *names = mem_alloc(LIMIT_ROSTER_NAMES * sizeof *names);
    return (NameList){names,
                      core->storage->host->list_members(core->storage, names, LIMIT_ROSTER_NAMES)};
}
