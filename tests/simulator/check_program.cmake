# Compiles FOLDER/NAME.cu into PROGRAM with COMPILER, runs it, and judges it by its folder:
#
#   conformance  silent, exit code 0, and prints NAME.out, which a GPU recorded
#   correct      silent, exit code 0, and prints NAME.out if there is one
#   counters     prints the rows of nsight-compute.csv, which a GPU recorded
#   faulty       exit code 1, and reports just the lines marked `// expect: KIND`; a mark may go on
#                with `, naming 'NAME'`, which that line's message must then hold
#   rejected     does not compile, with an error at each line marked `// expect-error: TEXT`
#
# In a cross build, EMULATOR runs both programs.
cmake_minimum_required(VERSION 3.25)

set(source "${FOLDER}/${NAME}.cu")
set(recorded "${FOLDER}/${NAME}.out")

# Sets `result` to the lines of a text, without the characters that CMake's lists give a meaning.
function(split_lines text result)
  string(REGEX REPLACE "[][;\\\\]" "_" text "${text}")
  string(REPLACE "\n" ";" lines "${text}")
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# Sets `result` to a LINE:TEXT entry for each comment `// MARK: TEXT` in the source.
function(read_marks mark result)
  file(READ "${source}" text)
  split_lines("${text}" lines)
  set(number 0)
  foreach(line IN LISTS lines)
    math(EXPR number "${number} + 1")
    if(line MATCHES "// ${mark}: (.*[^ \r])")
      list(APPEND marks "${number}:${CMAKE_MATCH_1}")
    endif()
  endforeach()
  if(NOT marks)
    message(FATAL_ERROR "${source} has no line marked `// ${mark}:`")
  endif()
  set(${result} "${marks}" PARENT_SCOPE)
endfunction()

function(expect_exit_code actual expected messages)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "Exit code ${actual}, not ${expected}:\n${messages}")
  endif()
endfunction()

function(check_compile_errors messages)
  read_marks(expect-error marks)
  foreach(mark IN LISTS marks)
    string(REGEX MATCH "^([0-9]+):(.*)" _ "${mark}")
    set(wanted "${CMAKE_MATCH_2}")
    string(REGEX MATCHALL "${source}:${CMAKE_MATCH_1}:[0-9: a-z]*error: [^\n]*" errors "${messages}")
    string(FIND "${errors}" "${wanted}" position)
    if(position EQUAL -1)
      message(FATAL_ERROR "No error for ${source}:${mark} in:\n${messages}")
    endif()
  endforeach()
endfunction()

# A race has two lines, and matches a mark on either.
function(check_findings messages)
  read_marks(expect marks)
  foreach(mark IN LISTS marks)
    if(mark MATCHES "^([0-9]+):.*, naming (.*)")
      if(NOT messages MATCHES "${source}:${CMAKE_MATCH_1}: error: [^\n]*${CMAKE_MATCH_2}")
        message(FATAL_ERROR "Not reported: ${mark}\n${messages}")
      endif()
    endif()
  endforeach()
  list(TRANSFORM marks REPLACE ", naming .*" "")
  set(missing ${marks})
  file(READ "${PROGRAM}.findings" text)
  split_lines("${text}" findings)
  list(REMOVE_ITEM findings "")
  foreach(finding IN LISTS findings)
    string(REGEX MATCH "\"kind\":\"([^\"]+)\",\"file\":\"${source}\",\"line\":([0-9]+)" _
           "${finding}")
    set(kind "${CMAKE_MATCH_1}")
    set(first "${CMAKE_MATCH_2}:${kind}")
    set(second "${first}")
    if(NOT messages MATCHES "${source}:${CMAKE_MATCH_2}: error: ${kind}: ")
      message(FATAL_ERROR "Not printed: ${finding}\n${messages}")
    endif()
    if(kind STREQUAL "race" AND finding MATCHES "\"other_line\":([0-9]+)")
      set(second "${CMAKE_MATCH_1}:race")
    endif()
    if(NOT first IN_LIST marks AND NOT second IN_LIST marks)
      message(FATAL_ERROR "Unexpected finding ${first} in:\n${messages}")
    endif()
    list(REMOVE_ITEM missing "${first}" "${second}")
  endforeach()
  if(missing)
    message(FATAL_ERROR "Not reported: ${missing}\n${messages}")
  endif()
endfunction()

function(check_output output messages)
  if(NOT messages STREQUAL "")
    message(FATAL_ERROR "A correct program must be silent:\n${messages}")
  endif()
  if(EXISTS "${recorded}" OR FOLDER STREQUAL "conformance")
    file(READ "${recorded}" expected)
    if(NOT output STREQUAL expected)
      file(WRITE "${PROGRAM}.out" "${output}")
      execute_process(COMMAND diff "${recorded}" "${PROGRAM}.out")
      message(FATAL_ERROR "The output differs from ${recorded}")
    endif()
  endif()
endfunction()

# Sets `result` to the rows of a kernel,metric,value table, which must have some. The value of
# `branches` is left out: Nsight Compute counts the jumps of machine code, calls and returns included.
function(read_counters table source result)
  string(REGEX REPLACE ",branches,[0-9]+" ",branches" table "${table}")
  split_lines("${table}" rows)
  list(REMOVE_ITEM rows "" "kernel,metric,value")
  if(NOT rows)
    message(FATAL_ERROR "${source} gives no counters")
  endif()
  set(${result} "${rows}" PARENT_SCOPE)
endfunction()

# The tables must match both ways, so that rows lost from either one are noticed.
function(check_counters output)
  file(READ "${FOLDER}/nsight-compute.csv" table)
  read_counters("${table}" nsight-compute.csv measured)
  read_counters("${output}" "The program" simulated)
  set(only_measured ${measured})
  list(REMOVE_ITEM only_measured ${simulated})
  list(REMOVE_ITEM simulated ${measured})
  if(only_measured OR simulated)
    message(FATAL_ERROR "Only the GPU counted: ${only_measured}\nOnly the simulator counted: ${simulated}")
  endif()
endfunction()

execute_process(COMMAND ${EMULATOR} "${COMPILER}" "${source}" -o "${PROGRAM}"
                RESULT_VARIABLE code ERROR_VARIABLE messages)
if(FOLDER MATCHES "rejected$")
  expect_exit_code("${code}" 2 "${messages}")
  check_compile_errors("${messages}")
  return()
endif()
expect_exit_code("${code}" 0 "${messages}")

# Ample for these programs, and an endless loop is found in a fraction of the usual time.
set(ENV{WORKBOOK_SIM_STEPS} 300000000)
execute_process(COMMAND ${EMULATOR} "${PROGRAM}" INPUT_FILE /dev/null
                RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE messages)
if(FOLDER MATCHES "faulty$")
  expect_exit_code("${code}" 1 "${messages}")
  # Findings are the same on every run, so those of a second one must match the first's messages.
  file(WRITE "${PROGRAM}.findings" "")
  set(ENV{WORKBOOK_SIM_FINDINGS} "${PROGRAM}.findings")
  execute_process(COMMAND ${EMULATOR} "${PROGRAM}" INPUT_FILE /dev/null OUTPUT_QUIET ERROR_VARIABLE again)
  if(NOT again STREQUAL messages)
    message(FATAL_ERROR "A second run reported:\n${again}\ninstead of:\n${messages}")
  endif()
  check_findings("${messages}")
else()
  expect_exit_code("${code}" 0 "${messages}")
  check_output("${output}" "${messages}")
endif()
if(FOLDER STREQUAL "counters")
  check_counters("${output}")
endif()
