#include "client/term/terminfo.h"

#include <curses.h>
#include <term.h>
#include <unistd.h>

bool terminfo_can_address_cursor(void) {
    int error;
    if (setupterm(NULL, STDOUT_FILENO, &error) != OK) return false;
    bool can = cursor_address != NULL;
    del_curterm(cur_term);
    return can;
}
