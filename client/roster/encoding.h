/* Turns a text file, as editors and spreadsheets save it, into UTF-8 with LF line ends. */
#pragma once

#include "common/base/buf.h"
#include "common/base/fault.h"

/* Takes UTF-8, UTF-16 and UTF-32 with a byte-order mark, and UTF-8, UTF-16 and Windows-1252
 * without. Appends text that holds no NUL to the caller's Buf. */
bool encoding_decode(const char *bytes, size_t size, Buf *text, Fault *fault);
