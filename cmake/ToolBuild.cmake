# Settings for everything that is built on LLVM.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLANG_CPP_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The time goes into LLVM's libraries, so more optimisation only slows the build.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O1)
endif()
add_compile_options(-Wall -Wextra -Wno-unused-parameter)
if(CUDA_TIDY_WERROR)
  add_compile_options(-Werror)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      ${CCACHE_PROGRAM})
endif()

add_library(clang_headers INTERFACE)
target_include_directories(clang_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(clang_headers INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(clang_headers INTERFACE NDEBUG)
target_compile_options(clang_headers INTERFACE -fno-exceptions
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

add_library(clang_libraries INTERFACE)
target_link_libraries(clang_libraries INTERFACE clang_headers ${CLANG_CPP_LIBRARY} LLVM)

# Writes `output` with one `{"relative/name", "contents"},` entry for each file under `folder`.
function(embed_folder output folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFolder.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/EmbedFolder.cmake
    VERBATIM)
endfunction()
