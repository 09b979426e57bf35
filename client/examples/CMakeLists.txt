# Built so that the tests can run it; authors get the sources.
add_executable(socket_bot socket_bot.c)
target_link_libraries(socket_bot PRIVATE PkgConfig::jansson)
set_target_properties(socket_bot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
install(FILES socket_bot.c socket_bot.py stdio_bot.py DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
