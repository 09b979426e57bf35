/* The host's side of a server: the roster, ratings and tournaments. It uses the core only through
 * server/core/services.h. */
#pragma once

#include "server/core/types.h"

/* For CoreConfig.host. */
extern const HostSide host_side;
