# libFuzzer targets for the parsers. This is a project of its own, since it needs clang and
# sanitizers; docs/architecture.md says how to run it.
cmake_minimum_required(VERSION 3.25)
project(WorkbookFuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(src "${PROJECT_SOURCE_DIR}/../../src")
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
                    -fsanitize=fuzzer-no-link,address,undefined)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB sources CONFIGURE_DEPENDS "${src}/exercise/*.cpp" "${src}/literate/*.cpp"
                                    "${src}/messages/*.cpp" "${src}/support/*.cpp")
add_library(parsers STATIC ${sources})
set_target_properties(parsers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(parsers PUBLIC "${src}" PRIVATE "${src}/lesson")
target_link_libraries(parsers PUBLIC fmt xxhash)
foreach(target cells fingerprint starter)
  add_executable(${target} ${target}.cpp)
  target_link_libraries(${target} PRIVATE parsers)
endforeach()

add_executable(launches launches.cpp "${src}/simulator/compiler/launch_syntax.cpp")
target_link_libraries(launches PRIVATE parsers)
