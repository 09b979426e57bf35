/* The menu that needs no server, and a server's lobby. */
#pragma once

#include "client/term/page.h"

extern const Page page_menu;
