# Builds the workbook program. With WORKBOOK_BACKEND set, as the gpu and sim presets do, it builds
# this repository's course with that program instead.
cmake_minimum_required(VERSION 3.25)
project(CudaWorkbook VERSION 0.1.0 LANGUAGES NONE)
enable_testing()

if(WORKBOOK_BACKEND)
  find_package(CudaWorkbook CONFIG REQUIRED)
  workbook_add_course(FOLDER "${PROJECT_SOURCE_DIR}")
  return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

option(WORKBOOK_WERROR "Make compiler warnings errors, in the tool and in lessons" OFF)
add_compile_options(-Wall -Wextra -Wpedantic "$<$<BOOL:${WORKBOOK_WERROR}>:-Werror>")
# As on x86-64, so that no fingerprint or verdict depends on the processor.
add_compile_options(-fsigned-char -ffp-contract=off)

include(src/cmake/dependencies.cmake)
add_subdirectory(src)
if(EXISTS "${PROJECT_SOURCE_DIR}/tests") # A students' copy has none.
  add_subdirectory(tests)
endif()
include(src/cmake/package.cmake)
