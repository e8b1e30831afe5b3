# Makes CPack's tree self-contained before it becomes an archive. Clusters run
# older systems than LLVM 22 is built for, so even the C library and its loader
# come along.

cmake_minimum_required(VERSION 3.21)
if(CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(prefix ${CPACK_TEMPORARY_DIRECTORY})
set(libraries ${prefix}/lib/cuda-tidy)
file(COPY ${CPACK_CLANG_HEADERS} DESTINATION ${libraries}/clang)

# A program takes the loader's place for its own, so both stand as deep as bin/.
file(RENAME ${prefix}/bin ${prefix}/libexec)
file(GLOB programs ${prefix}/libexec/*)
foreach(program IN LISTS programs)
  cmake_path(GET program FILENAME name)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/launcher.sh ${prefix}/bin/${name} COPYONLY)
endforeach()

# Copies the licence of the Debian package that owns `file`.
function(copy_licence file)
  string(REGEX REPLACE "^/usr/" "/" unmerged ${file})
  execute_process(COMMAND dpkg-query --search ${file} ${unmerged} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(EXISTS /usr/share/doc/${owner}/copyright)
    configure_file(/usr/share/doc/${owner}/copyright
      ${prefix}/share/doc/cuda-tidy/bundled/${owner} COPYONLY)
  else()
    message(WARNING "Found no licence for ${file}; add it before you distribute the archive")
  endif()
endfunction()

execute_process(COMMAND ldd ${programs} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
if(listing MATCHES "[^\t]* => not found")
  message(FATAL_ERROR "Cannot bundle a library: ${CMAKE_MATCH_0}")
endif()
string(REGEX MATCHALL "/[^ \n]+ \\(0x" needed "${listing}")
list(TRANSFORM needed REPLACE " .*" "")
list(REMOVE_DUPLICATES needed)
foreach(library IN LISTS needed)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} library)
  if(name MATCHES "^ld-linux")
    file(COPY_FILE ${library} ${prefix}/libexec/ld.so)
  else()
    file(COPY_FILE ${library} ${libraries}/${name})
  endif()
  copy_licence(${library})
endforeach()

# The cache tells builds apart by the bytes of the running file, which is now the loader.
foreach(program IN LISTS programs)
  file(SHA256 ${program} hash)
  file(APPEND ${prefix}/libexec/ld.so ${hash})
endforeach()
