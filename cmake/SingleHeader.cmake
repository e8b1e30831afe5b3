# Writes OUTPUT: the header PART of the runtime in FOLDER, with the text of each
# header of detail/ in place of its #include.

cmake_minimum_required(VERSION 3.21)

# Sets `text`. `always` says that no #if of the headers above can skip this one.
function(flatten name always)
  file(READ ${FOLDER}/${name} rest)
  string(REPLACE "\r\n" "\n" rest "${rest}")
  string(REGEX REPLACE "^[^\n]*SPDX-License-Identifier[^\n]*\n" "" rest "${rest}")

  # Parts have text in common, which only a guard lets one unit read once.
  set(needed "")
  set(done "")
  set(ending "")
  set(is_at_top FALSE)
  string(FIND "${rest}" "#pragma once\n" once)
  if(once GREATER -1)
    string(MAKE_C_IDENTIFIER "CUFETCH_${name}" guard)
    string(TOUPPER ${guard} guard)
    string(SUBSTRING "${rest}" 0 ${once} done)
    string(APPEND done "#ifndef ${guard}\n#define ${guard}")
    math(EXPR once "${once} + 12")
    string(SUBSTRING "${rest}" ${once} -1 rest)
    set(ending "#endif /* ${guard} */\n")
    string(COMPARE NOTEQUAL ${name} ${PART} is_at_top)
    set_property(GLOBAL PROPERTY has_${name} ${always})
  endif()

  set(depth 0)
  cmake_path(GET name PARENT_PATH folder)
  while(rest MATCHES "\n#include \"([^\"]+)\"")
    set(line "${CMAKE_MATCH_0}")
    cmake_path(APPEND folder ${CMAKE_MATCH_1} OUTPUT_VARIABLE included)
    cmake_path(NORMAL_PATH included)
    string(FIND "${rest}" "${line}" start)
    string(LENGTH "${line}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    string(APPEND done "${before}")
    if(before MATCHES "[^\n]")
      set(is_at_top FALSE)
    endif()

    string(REGEX MATCHALL "\n#(if|endif)" conditions "${before}")
    foreach(condition IN LISTS conditions)
      if(condition MATCHES "endif")
        math(EXPR depth "${depth} - 1")
      else()
        math(EXPR depth "${depth} + 1")
      endif()
    endforeach()
    set(reached ${always})
    if(depth GREATER 0)
      set(reached FALSE)
    endif()

    get_property(is_there GLOBAL PROPERTY has_${included})
    if(NOT included MATCHES "^detail/")
      string(APPEND done "\n#include \"${included}\"")
    elseif(NOT is_there)
      flatten(${included} ${reached})
      # What a header starts by including goes above it, so that each reads as one piece.
      get_property(is_guarded GLOBAL PROPERTY has_${included} SET)
      if(is_at_top AND is_guarded)
        string(APPEND needed "${text}\n")
      else()
        string(APPEND done "\n\n${text}")
        set(is_at_top FALSE)
      endif()
    endif()
  endwhile()
  set(text "${needed}${done}${rest}${ending}" PARENT_SCOPE)
endfunction()

flatten(${PART} TRUE)
string(REGEX REPLACE "\n\n\n+" "\n\n" text "${text}")

# tool/input/RuntimeCopy.cpp reads the version, and the checksum of all but its own line.
set(heading "/* SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
   Part of cufetch ${VERSION}, the runtime of cuda-tidy. For the licence, see
   https://spdx.org/licenses/Apache-2.0 and https://spdx.org/licenses/LLVM-exception.
   'cuda-tidy --port' updates this file, unless it has been edited. */
")
set(text "/* clang-format off */\n\n${text}")
string(SHA256 checksum "${heading}${text}")
file(WRITE ${OUTPUT} "${heading}/* Checksum: ${checksum} */\n${text}")
