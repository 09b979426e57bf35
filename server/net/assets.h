/* The files of client/web, which the build puts inside the program. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* from "/" */
    const char *etag; /* with its quotes */
    const unsigned char *bytes;
    size_t size;
} Asset;

/* Ends with a NULL path. */
extern const Asset assets[];
