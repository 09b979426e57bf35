pkg_check_modules(curses REQUIRED IMPORTED_TARGET ncursesw)
folder_library(client_model client_bot client_link client_cli PkgConfig::curses PkgConfig::uv)
target_compile_definitions(client_term PRIVATE NCURSES_WIDECHAR=1)
