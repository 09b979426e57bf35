/* Lists of names in the host's requests, which may be too long for one line. The caller frees
 * `names`. */
#pragma once

#include "server/core/session.h"
#include "server/host/storage.h"

typedef struct {
    Name *names;
    int count;
} NameList;

/* Takes the names that the session sent ahead, then the request's own. It refuses the request
 * unless each is fit and they are all different. */
NameList namelist_take(Session *session, Request *request);

/* Everyone on the roster, in order of name. */
NameList namelist_members(Core *core);
