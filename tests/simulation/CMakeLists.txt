add_executable(test_simulation test_simulation.c world.c actor.c audit.c class.c ledger.c)
target_link_libraries(test_simulation PRIVATE test_support)
set_target_properties(test_simulation PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME test_simulation COMMAND test_simulation)
