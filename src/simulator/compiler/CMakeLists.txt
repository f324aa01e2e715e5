# workbook-simcc, which builds programs for the simulator.
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH simulator_folder)

file(GLOB compiler_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER compiler_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(workbook_simulator_compiler STATIC ${compiler_sources})
target_include_directories(workbook_simulator_compiler
                           INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/.."
                           PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(workbook_simulator_compiler PUBLIC fmt::fmt)
set_target_properties(workbook_simulator_compiler PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Its time goes to waiting for clang, so a quick build matters more than quick code.
target_compile_options(workbook_simulator_compiler PRIVATE -Og)

file(READ toolchain.hpp.in toolchain)
string(CONFIGURE "${toolchain}" toolchain @ONLY)
file(GENERATE OUTPUT generated/toolchain.hpp CONTENT "${toolchain}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS toolchain.hpp.in)

add_executable(workbook-simcc main.cpp)
target_link_libraries(workbook-simcc PRIVATE workbook_simulator_compiler)
add_dependencies(workbook-simcc workbook_simulator_runtime)
# A changed runtime relinks the driver, so a rule that depends on the driver is never stale.
set_property(TARGET workbook-simcc PROPERTY LINK_DEPENDS
             "$<TARGET_FILE:workbook_simulator_runtime>")
