# workbook_sanitize(<target> <library>...)
#
# Builds <target> under AddressSanitizer and UndefinedBehaviorSanitizer, and links it to the
# libraries. In place of each of our own it gets a sanitized twin, since a sanitizer sees only the
# code that it compiled. Any report ends the program, and so fails the test.
function(workbook_sanitize target)
  # The four checks that are left out guard every use of a pointer, which doubles the time to
  # compile. AddressSanitizer still reports the access through a null or stray one.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,alignment,vptr,pointer-overflow
                 -fno-sanitize-recover=all)
  target_compile_options(${target} PRIVATE ${sanitizers} -O0 -g1)
  target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_options(${target} PRIVATE ${sanitizers})
  foreach(library IN LISTS ARGN)
    if(library MATCHES "^workbook_")
      _workbook_add_sanitized_twin(${library})
      string(APPEND library _sanitized)
    endif()
    target_link_libraries(${target} PUBLIC ${library})
  endforeach()
endfunction()

function(_workbook_add_sanitized_twin library)
  set(twin ${library}_sanitized)
  if(TARGET ${twin})
    return()
  endif()
  add_library(${twin} STATIC EXCLUDE_FROM_ALL)
  get_target_property(folder ${library} SOURCE_DIR)
  get_target_property(sources ${library} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    target_sources(${twin} PRIVATE "${source}")
    foreach(name IN ITEMS COMPILE_DEFINITIONS SKIP_UNITY_BUILD_INCLUSION)
      get_property(value SOURCE "${source}" TARGET_DIRECTORY ${library} PROPERTY ${name})
      if(value)
        set_property(SOURCE "${source}" PROPERTY ${name} "${value}")
      endif()
    endforeach()
  endforeach()
  foreach(name IN ITEMS INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES COMPILE_DEFINITIONS
                        UNITY_BUILD UNITY_BUILD_BATCH_SIZE)
    get_property(value TARGET ${library} PROPERTY ${name})
    set_property(TARGET ${twin} PROPERTY ${name} "${value}")
  endforeach()
  # clang-tidy should not read these files twice.
  set_property(TARGET ${twin} PROPERTY EXPORT_COMPILE_COMMANDS OFF)
  get_property(libraries TARGET ${library} PROPERTY LINK_LIBRARIES)
  workbook_sanitize(${twin} ${libraries})
endfunction()
