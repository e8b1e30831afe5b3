include(CufetchSimulation.cmake)

if(NOT CUFETCH_CUDA_INCLUDE_DIR OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux"
   OR NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(cufetch_sim STATIC EXCLUDE_FROM_ALL ${sources})
add_library(cufetch::sim ALIAS cufetch_sim)
set_target_properties(cufetch_sim PROPERTIES
  EXPORT_NAME sim
  OUTPUT_NAME cufetch-sim
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  POSITION_INDEPENDENT_CODE ON)
target_compile_features(cufetch_sim PRIVATE cxx_std_17)
# The filter's arithmetic is specified to the bit.
target_compile_options(cufetch_sim PRIVATE -ffp-contract=off)
target_include_directories(cufetch_sim PRIVATE include)
target_include_directories(cufetch_sim SYSTEM PUBLIC $<BUILD_INTERFACE:${CUFETCH_CUDA_INCLUDE_DIR}>)
target_precompile_headers(cufetch_sim PRIVATE
  <algorithm> <chrono> <cmath> <cuda_runtime_api.h> <deque> <functional> <list> <map> <memory>
  <optional> <string> <unordered_map> <vector>)
# Without this, ccache cannot reuse what was compiled with the header.
target_compile_options(cufetch_sim PRIVATE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_link_libraries(cufetch_sim INTERFACE cufetch -pthread)
