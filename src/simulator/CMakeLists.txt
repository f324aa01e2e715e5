# CUDA on the CPU: the library that simulated programs link, and the compiler driver that builds
# them. See docs/simulator.md.

# backtrace.h lies among gcc's private headers, which clang-tidy must not be given.
configure_file("${WORKBOOK_BACKTRACE_INCLUDE_DIR}/backtrace.h" backtrace/backtrace.h COPYONLY)

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(workbook_simulator_runtime STATIC ${runtime_sources})
target_include_directories(workbook_simulator_runtime PRIVATE include)
set_target_properties(workbook_simulator_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
target_include_directories(workbook_simulator_runtime SYSTEM
                           PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/backtrace")
target_link_libraries(workbook_simulator_runtime PRIVATE Boost::context fmt::fmt)
# Every memory access of a kernel comes here, so it is optimised in every build type. It has no line
# tables, which is how a finding tells the program's stack frames from the runtime's.
target_compile_options(workbook_simulator_runtime PRIVATE -O2 -g0 -fPIE)

add_subdirectory(compiler)
