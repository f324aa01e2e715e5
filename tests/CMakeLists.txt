# The `tests` target builds the test programs, which no other command should have to wait for.
add_custom_target(tests)
if(NOT TARGET GTest::gmock)
  message(STATUS "GoogleTest is not installed, so the tool's own tests are left out")
  return()
endif()
include(GoogleTest)
include(sanitized.cmake)
# Assertions hold __FILE__, which would tie a compiler cache's entries to the checkout's path.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

# workbook_add_tests(<folder> <library>...): one program of the folder's files, labelled with its name.
function(workbook_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${folder}_tests EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_compile_options(${folder}_tests PRIVATE -O0)
  set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD ON)
  add_dependencies(tests ${folder}_tests)
  # Long enough for the test that happens to be the first to build the site's browser part.
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST
                       PROPERTIES LABELS ${folder} TIMEOUT 1200)
endfunction()

workbook_add_tests(unit)
workbook_sanitize(unit_tests workbook_engine workbook_weave)
target_include_directories(unit_tests PRIVATE ../src/lesson)
set_source_files_properties(unit/translation_test.cpp PROPERTIES COMPILE_DEFINITIONS
                            "PROJECT_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
# For tests/platforms/matrix.
add_executable(compile_exercises EXCLUDE_FROM_ALL platforms/compile_exercises.cpp)
target_link_libraries(compile_exercises PRIVATE workbook_driver)
if(WORKBOOK_HAVE_SIMULATOR)
  workbook_add_tests(pipeline workbook_classroom workbook_driver)
  add_library(mock_driver MODULE EXCLUDE_FROM_ALL pipeline/mock/driver.cpp)
  set_target_properties(mock_driver PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME libcuda.so.1
                                               LIBRARY_OUTPUT_DIRECTORY mock)
  add_custom_command(TARGET mock_driver POST_BUILD WORKING_DIRECTORY "$<TARGET_FILE_DIR:mock_driver>"
                     COMMAND "${CMAKE_COMMAND}" -E create_symlink libcuda.so.1 libnvidia-ml.so.1)
  add_library(full_disk MODULE EXCLUDE_FROM_ALL pipeline/mock/full_disk.cpp)
  set_target_properties(full_disk PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY mock)
  add_dependencies(pipeline_tests mock_driver full_disk)
  add_subdirectory(simulator)
  add_subdirectory(browser)
  add_subdirectory(release)
endif()
