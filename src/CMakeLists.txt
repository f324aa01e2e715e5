# workbook_add_layer(<folder> <dependency>...)
# A library of the files in src/<folder>. A layer may use only those that it names.
function(workbook_add_layer folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(workbook_${name} STATIC ${sources})
  target_link_libraries(workbook_${name} PUBLIC ${ARGN})
  # The program waits for compilers and Sphinx, so the time to build it matters more than its speed.
  target_compile_options(workbook_${name} PRIVATE "$<$<CONFIG:>:-Og>")
  # Nearly all the time of the compiler and of clang-tidy goes into headers, so read them once.
  set_target_properties(workbook_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

workbook_add_layer(messages)
target_include_directories(workbook_messages PUBLIC .)
workbook_add_layer(support fmt::fmt nlohmann_json::nlohmann_json "${WORKBOOK_XXHASH_LIBRARY}" Threads::Threads)
target_include_directories(workbook_support PUBLIC .)
target_include_directories(workbook_support SYSTEM PRIVATE "${WORKBOOK_XXHASH_INCLUDE_DIR}")
if(WORKBOOK_ICONV_LIBRARY)
  target_link_libraries(workbook_support PUBLIC "${WORKBOOK_ICONV_LIBRARY}")
endif()
workbook_add_layer(literate workbook_support workbook_messages)
target_include_directories(workbook_literate PRIVATE lesson)
workbook_add_layer(diagram workbook_support)
workbook_add_layer(exercise workbook_literate)
workbook_add_layer(translation workbook_exercise)
workbook_add_layer(record workbook_exercise)
workbook_add_layer(capture workbook_record ${CMAKE_DL_LIBS})
workbook_add_layer(judge workbook_exercise)
target_include_directories(workbook_judge PRIVATE lesson)
workbook_add_layer(runner workbook_judge)
workbook_add_layer(study workbook_judge workbook_translation)
workbook_add_layer(classroom workbook_judge workbook_record workbook_translation)
if(LibArchive_FOUND)
  target_link_libraries(workbook_classroom PRIVATE LibArchive::LibArchive)
  target_compile_definitions(workbook_classroom PRIVATE WORKBOOK_HAVE_LIBARCHIVE)
endif()
workbook_add_layer(weave workbook_record workbook_diagram workbook_translation)
# Every edit of a course waits for these, once for each edition.
foreach(layer IN ITEMS support literate weave)
  target_compile_options(workbook_${layer} PRIVATE "$<$<CONFIG:>:-O1>")
endforeach()
# The site's builder compiles this for a page. Here it is built only to be tested.
workbook_add_layer(web/engine workbook_capture workbook_classroom workbook_study)
set_target_properties(workbook_engine PROPERTIES EXCLUDE_FROM_ALL ON)
workbook_add_layer(driver workbook_capture workbook_runner workbook_study workbook_weave)
# Checkers for a page are linked as the simulator links programs for one.
target_sources(workbook_driver PRIVATE simulator/compiler/target.cpp)
workbook_add_layer(cli workbook_classroom workbook_driver workbook_study)

add_executable(workbook cli/main.cpp)
target_link_libraries(workbook PRIVATE workbook_cli CLI11::CLI11)
# Not -O0: this file links first, so its copies of std::string's functions serve every layer.
target_compile_options(workbook PRIVATE "$<$<CONFIG:>:-Og>")

add_executable(workbook-warden runner/warden/main.cpp runner/warden/descendants.cpp
                               runner/warden/restrictions.cpp)
target_include_directories(workbook-warden PRIVATE .)
set_target_properties(workbook-warden PROPERTIES UNITY_BUILD ON)
add_dependencies(workbook workbook-warden)

if(WORKBOOK_HAVE_SIMULATOR)
  add_subdirectory(simulator)
  set(simulator_runtime "$<TARGET_FILE:workbook_simulator_runtime>")
endif()
set_property(SOURCE driver/installation.cpp PROPERTY COMPILE_DEFINITIONS
             "WORKBOOK_PROJECT_DIR=\"${PROJECT_SOURCE_DIR}\"" "WORKBOOK_BUILD_DIR=\"${PROJECT_BINARY_DIR}\""
             "WORKBOOK_CLANG=\"${WORKBOOK_CLANG}\"" "WORKBOOK_SIMULATOR_RUNTIME=\"${simulator_runtime}\""
             "WORKBOOK_HAVE_SIMULATOR=$<BOOL:${WORKBOOK_HAVE_SIMULATOR}>")

if(WORKBOOK_OPENCV_LIBRARIES)
  add_executable(workbook-to-png capture/to_png_main.cpp)
  target_include_directories(workbook-to-png SYSTEM PRIVATE ${WORKBOOK_OPENCV_INCLUDE_DIR})
  target_link_libraries(workbook-to-png PRIVATE ${WORKBOOK_OPENCV_LIBRARIES})
endif()
