# One test for each scene of expected.json, which release 0.1.0 wrote. See scenes.py.
file(READ expected.json expected)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS expected.json)
string(JSON count LENGTH "${expected}")
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON scene MEMBER "${expected}" ${index})
  add_test(NAME release.${scene} COMMAND "${PROJECT_SOURCE_DIR}/build/venv/bin/python" -B
                                         "${CMAKE_CURRENT_SOURCE_DIR}/check.py" $<TARGET_FILE:workbook> ${scene})
  set_tests_properties(release.${scene} PROPERTIES LABELS release TIMEOUT 600 ENVIRONMENT WORKBOOK_NO_BROWSER=1)
endforeach()
