/* The host's side of a server: the roster, ratings, tournaments and the admin requests. */
#pragma once

#include "server/core/core.h"

/* For CoreConfig.host. */
extern const Host host_hooks;
