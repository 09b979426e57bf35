# For the unit tests, which run it under the sanitizers.
folder_library(common_games)

# For other people's programs, which could not load code that was built with the sanitizers.
# client/python/setup.py names the same sources.
file(GLOB sources CONFIGURE_DEPENDS *.c ../rules/*.c ../games/*.c)
add_library(exported_rules OBJECT ${sources} ../base/buf.c ../base/check.c ../base/fault.c
            ../base/text.c)
set_target_properties(exported_rules PROPERTIES POSITION_INDEPENDENT_CODE ON
                      EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(exported_rules PUBLIC -fno-sanitize=all -fvisibility=hidden
                       -fno-semantic-interposition)
target_link_options(exported_rules PUBLIC -fno-sanitize=all)

add_library(libtictactwo SHARED)
target_link_libraries(libtictactwo PRIVATE exported_rules -Wl,--no-undefined)
set_target_properties(libtictactwo PROPERTIES OUTPUT_NAME tictactwo SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The build folder can be used as if the library were installed in it.
set(lib_to_include ../include)
configure_file(tictactwo.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/tictactwo.pc @ONLY)
configure_file(tictactwo.h ${PROJECT_BINARY_DIR}/include/tictactwo.h COPYONLY)

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tictactwo.pc.in tictactwo.pc @ONLY)
install(TARGETS libtictactwo)
install(FILES tictactwo.h TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tictactwo.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
