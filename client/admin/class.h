/* The actions that take a class list, or print tokens. */
#pragma once

#include "client/admin/task.h"

bool action_import(Task *task);
bool action_show_tokens(Task *task);
bool action_grades(Task *task);

/* Each sends names ahead of the request that takes them, and returns how many, or 0 on failure. */
int class_send_names(Session *session, const char *between_commas);
int class_send_file(Task *task, const char *path);
