# The package has the same place in the build folder as where it is installed: see client/bot/kit.h.
set(package lib/tictactwo/python/tictactwo)

add_library(python_module MODULE module.c)
target_link_libraries(python_module PRIVATE exported_rules -Wl,-Bsymbolic)
set_target_properties(python_module PROPERTIES PREFIX "" OUTPUT_NAME __init__ SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${package})
install(TARGETS python_module DESTINATION ${package})

foreach(name __init__.pyi py.typed)
  configure_file(tictactwo/${name} ${PROJECT_BINARY_DIR}/${package}/${name} COPYONLY)
  install(FILES tictactwo/${name} DESTINATION ${package})
endforeach()
