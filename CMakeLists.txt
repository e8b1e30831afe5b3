cmake_minimum_required(VERSION 3.21)

# Inside another project only the runtime is wanted, and it needs no LLVM.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(is_top_level ON)
else()
  set(is_top_level OFF)
endif()
option(CUDA_TIDY_BUILD_TOOLS "Build the checks and the tools (needs LLVM 22)" ${is_top_level})
option(CUDA_TIDY_WERROR "Treat compiler warnings as errors" OFF)

project(cuda-tidy VERSION 0.1.0 LANGUAGES C CXX)

if(CUDA_TIDY_BUILD_TOOLS)
  include(cmake/ToolBuild.cmake)
endif()

add_subdirectory(runtime)

if(CUDA_TIDY_BUILD_TOOLS)
  add_subdirectory(checks)
  add_subdirectory(tool)
  add_subdirectory(tool/sim)
  add_subdirectory(test)
endif()
