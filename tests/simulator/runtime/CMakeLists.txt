# The runtime's scheduler and checks, in memory. As one program, since each test takes no time.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(simulator_runtime_test EXCLUDE_FROM_ALL ${sources})
add_dependencies(tests simulator_runtime_test)
target_link_libraries(simulator_runtime_test PRIVATE workbook_simulator_runtime GTest::gmock GTest::gtest_main)
target_compile_options(simulator_runtime_test PRIVATE -O0)
set_target_properties(simulator_runtime_test PROPERTIES UNITY_BUILD ON)
add_test(NAME simulator.unit.runtime COMMAND simulator_runtime_test)
set_tests_properties(simulator.unit.runtime PROPERTIES LABELS simulator)
