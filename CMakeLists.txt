cmake_minimum_required(VERSION 3.21)

# Inside another project only the runtime is wanted, and it needs no LLVM.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(is_top_level ON)
else()
  set(is_top_level OFF)
endif()
option(CUDA_TIDY_BUILD_TOOLS "Build the checks and the tools (needs LLVM 22)" ${is_top_level})
option(CUDA_TIDY_INSTALL "Add the rules for installing" ${is_top_level})
option(CUDA_TIDY_BUILD_TESTS "Build the tests along with the tools (needs nvcc)" ON)
option(CUDA_TIDY_WERROR "Treat compiler warnings as errors" OFF)

# A language that only this folder enables would break the project around it.
project(cuda-tidy VERSION 0.1.0 LANGUAGES NONE)

if(CUDA_TIDY_BUILD_TOOLS)
  enable_language(C CXX)
  include(cmake/ToolBuild.cmake)
endif()

add_subdirectory(runtime)

if(CUDA_TIDY_BUILD_TOOLS)
  add_subdirectory(checks)
  add_subdirectory(tool)
  add_subdirectory(tool/sim)
  if(CUDA_TIDY_BUILD_TESTS)
    add_subdirectory(test)
  endif()
endif()

if(CUDA_TIDY_INSTALL)
  include(cmake/Install.cmake)
endif()
