embed_folder(${CMAKE_CURRENT_BINARY_DIR}/PreludeFiles.inc ${CMAKE_CURRENT_SOURCE_DIR}/base/frontend/prelude)
embed_folder(${CMAKE_CURRENT_BINARY_DIR}/RemovedLists.inc ${CMAKE_CURRENT_SOURCE_DIR}/base/cuda/lists)
embed_folder(${CMAKE_CURRENT_BINARY_DIR}/RuntimeFiles.inc ${PROJECT_SOURCE_DIR}/runtime/include)

# One set of objects serves the plugin, the tool and the editor server.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cuda_tidy_checks OBJECT ${sources}
  ${CMAKE_CURRENT_BINARY_DIR}/PreludeFiles.inc ${CMAKE_CURRENT_BINARY_DIR}/RuntimeFiles.inc
  ${CMAKE_CURRENT_BINARY_DIR}/RemovedLists.inc)
target_link_libraries(cuda_tidy_checks PUBLIC clang_headers)
target_include_directories(cuda_tidy_checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(base/cuda/Toolkit.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDA_TIDY_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
use_clang_pch(cuda_tidy_checks)

# clang-tidy supplies LLVM's symbols when it loads the plugin.
add_library(CudaTidy MODULE)
target_link_libraries(CudaTidy PRIVATE cuda_tidy_checks)
