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

# conda-forge builds LLVM with GCC, which mangles some templates as clang 17 did.
if(EXISTS ${LLVM_INSTALL_PREFIX}/conda-meta)
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fclang-abi-compat=17>)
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

find_library(CLANG_TIDY_LIBRARY clangTidy PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_TIDY_UTILS_LIBRARY clangTidyUtils PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
add_library(clang_tidy_libraries INTERFACE)
target_link_libraries(clang_tidy_libraries INTERFACE
  ${CLANG_TIDY_UTILS_LIBRARY} ${CLANG_TIDY_LIBRARY} clang_libraries)

# Clang's headers take most of each file's time, so all targets share one
# precompiled copy. It fits only code that is compiled as a library's.
function(use_clang_pch target)
  if(NOT target STREQUAL "cuda_tidy_checks")
    target_precompile_headers(${target} REUSE_FROM cuda_tidy_checks)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC)
    return()
  endif()
  target_precompile_headers(${target} PRIVATE
    <clang-tidy/ClangTidyCheck.h>
    <clang/AST/DynamicRecursiveASTVisitor.h>
    <clang/ASTMatchers/ASTMatchFinder.h>
    <clang/Frontend/CompilerInstance.h>
    <clang/Lex/Lexer.h>
    <clang/Lex/Preprocessor.h>
    <llvm/Support/FormatVariadic.h>
    <llvm/Support/JSON.h>)
endfunction()

# Writes `output` with one `{"relative/name", "contents"},` entry for each file under `folder`.
function(embed_folder output folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFolder.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/EmbedFolder.cmake
    VERBATIM)
endfunction()
