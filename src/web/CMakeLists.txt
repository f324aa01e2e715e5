# The kit: all of a site's browser part that does not depend on the course. This is a project of its own,
# for Emscripten's toolchain file. src/driver/kit.cpp builds it, and `kit` leaves the result in kit/.
cmake_minimum_required(VERSION 3.25)
project(WorkbookKit LANGUAGES CXX)
set(WORKBOOK_WEB_TOOLS "" CACHE PATH "What src/setup/web.sh fetched")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH src)
set(conda "${WORKBOOK_WEB_TOOLS}/conda")

option(WORKBOOK_WERROR "Make compiler warnings errors" OFF)
add_compile_options(-fwasm-exceptions -Wall -Wextra "$<$<BOOL:${WORKBOOK_WERROR}>:-Werror>"
                    "-ffile-prefix-map=${src}/=")

# The libraries that we use are header-only. They come last, as conda also has headers for Linux there.
add_library(web_options INTERFACE)
target_include_directories(web_options INTERFACE "${src}" "${src}/lesson")
target_compile_definitions(web_options INTERFACE FMT_HEADER_ONLY XXH_INLINE_ALL)
target_compile_options(web_options INTERFACE -O1 "-idirafter${conda}/include")

# workbook_add_web_part(<name> <pattern>... [EXCEPT <regex>]): those files of src/, compiled as one.
function(workbook_add_web_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS PREPEND "${src}/")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "/(${arg_EXCEPT})\\.cpp$")
  endif()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC web_options)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Whatever starts a process or a thread stays out.
workbook_add_web_part(messages messages/*.cpp)
workbook_add_web_part(support support/*.cpp EXCEPT "cleanup_process|parallel|pipe|process")
workbook_add_web_part(literate literate/*.cpp)
workbook_add_web_part(exercise exercise/*.cpp)
workbook_add_web_part(record record/*.cpp)
workbook_add_web_part(judge judge/*.cpp)
workbook_add_web_part(pure_parts capture/events.cpp capture/findings.cpp study/progress.cpp classroom/pack.cpp)
workbook_add_web_part(responses web/engine/*.cpp)
workbook_add_web_part(ir simulator/compiler/ir/*.cpp)
workbook_add_web_part(analysis simulator/compiler/analysis/*.cpp)
workbook_add_web_part(ptx simulator/compiler/ptx/*.cpp)
workbook_add_web_part(passes simulator/compiler/passes/*.cpp)
workbook_add_web_part(stages simulator/compiler/*.cpp EXCEPT "header_cache|main|process_toolchain")
add_subdirectory("${src}/simulator/runtime" runtime)

# What programs link in the page. Emscripten compiles each the first time that it is asked for.
set(system_libraries libc libc++-legacyexcept libc++abi-legacyexcept libunwind-legacyexcept
                     libcompiler_rt-legacysjlj libdlmalloc libstubs)
add_custom_command(OUTPUT system_libraries.stamp
                   COMMAND "${conda}/bin/embuilder" build ${system_libraries}
                   COMMAND "${CMAKE_COMMAND}" -E touch system_libraries.stamp
                   COMMENT "Compiling the C and C++ libraries" VERBATIM)
add_custom_target(system_libraries DEPENDS system_libraries.stamp)
list(TRANSFORM system_libraries REPLACE ".+" "${EMSCRIPTEN_SYSROOT}/lib/wasm32-emscripten/\\0.a")

# workbook_add_web_module(<name> <glue file> <part>...): <name>.js and <name>.wasm, for a worker.
function(workbook_add_web_module name glue)
  add_executable(${name} glue/${name}_module.cpp glue/${glue})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  target_link_libraries(${name} PRIVATE ${ARGN} literate support messages embind)
  # Above -O1 the link runs Binaryen, and conda's is too old for this Emscripten.
  target_link_options(${name} PRIVATE -O1 -fwasm-exceptions --no-entry -sASSERTIONS=0 -sMODULARIZE
                      -sEXPORT_ES6 -sENVIRONMENT=worker -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
                      -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB)
  add_dependencies(${name} system_libraries)
endfunction()
workbook_add_web_module(engine page_computer.cpp responses pure_parts judge record exercise)
workbook_add_web_module(compiler page_toolchain.cpp stages passes ptx analysis ir)

add_custom_target(kit
                  COMMAND "${conda}/bin/python" -B "${PROJECT_SOURCE_DIR}/packaging/pack.py"
                          "${WORKBOOK_WEB_TOOLS}" "${EMSCRIPTEN_ROOT_PATH}"
                          "$<TARGET_FILE:workbook_simulator_runtime>" ${system_libraries}
                  COMMENT "Packing" VERBATIM)
add_dependencies(kit engine compiler workbook_simulator_runtime)
