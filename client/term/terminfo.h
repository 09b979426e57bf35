/* What the terminal named by $TERM can do. It has a file to itself because <term.h> defines
 * hundreds of common words, such as `lines`, as macros. */
#pragma once

#include <stdbool.h>

bool terminfo_can_address_cursor(void);
