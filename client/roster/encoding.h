/* Turns a text file, as editors and spreadsheets save it, into UTF-8 with LF line ends. */
#pragma once

#include "common/base/buf.h"
#include "common/base/fault.h"

/* The encoding is what a byte-order mark names, or else `encoding`, or with NULL UTF-8. Appends
 * text that holds no NUL to the caller's Buf. */
bool encoding_decode(Span file, const char *encoding, Buf *text, Fault *fault);
