/* A room's entry in a list, which `rooms` and `standings` share. For the codecs in proto/ only. */
#pragma once

#include "proto/fields.h"
#include "proto/push.h"

/* False if its game or position cannot be read. */
bool push_read_room(const json_t *object, PushRoom *room);
