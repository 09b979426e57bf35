#include "common/base/fault.h"

#include <stdarg.h>
#include <stdio.h>

void fault_format(Fault *fault, const char *format, ...) {
    Fault fresh; /* the arguments may quote the old text */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    *fault = fresh;
}
