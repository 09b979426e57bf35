/* The host's requests that start and steer tournaments, and a player's that marks a version. */
#pragma once

#include "server/core/types.h"

Handler handle_admin_start, handle_admin_pause, handle_admin_resume, handle_admin_stop,
    handle_admin_withdraw, handle_admin_replay, handle_version;
