/* A reply as a tree to look things up in, for the host's commands, which show and export what the
 * server sends without acting on much of it. All of its text is printable.
 *
 * A path is keys and indexes joined by dots, such as "result.reason" or "players.0"; "" is the node
 * itself. What is missing reads as NULL, "" or 0, and every function accepts NULL. Nodes and text
 * belong to the tree, which its holder releases with reply_free. */
#pragma once

#include "proto/push.h"

typedef struct Reply Reply;

Reply *reply_parse(Span line, Fault *fault);
void reply_free(Reply *reply);

/* NULL also for null. */
const Reply *reply_at(const Reply *reply, const char *path);
size_t reply_size(const Reply *list);
const Reply *reply_item(const Reply *list, size_t index);

const char *reply_text(const Reply *reply, const char *path);
int64_t reply_count(const Reply *reply, const char *path);
double reply_real(const Reply *reply, const char *path);
bool reply_is_number(const Reply *reply);
/* An entry of a list of rooms. */
bool reply_room(const Reply *reply, PushRoom *room);

/* Appends a value as a person would write it, with a list's items between blanks. */
void reply_add_plain(Buf *out, const Reply *reply);
void reply_add_json(Buf *out, const Reply *reply);
