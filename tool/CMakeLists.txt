# What the command and the editor server share.
file(GLOB shared CONFIGURE_DEPENDS input/*.cpp)
add_library(cuda_tidy_input STATIC ${shared})
target_link_libraries(cuda_tidy_input PUBLIC clang_headers)
use_clang_pch(cuda_tidy_input)
add_subdirectory(clangd)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS build/*.cpp engine/*.cpp fix/*.cpp report/*.cpp)
embed_folder(${CMAKE_CURRENT_BINARY_DIR}/CheckPages.inc ${PROJECT_SOURCE_DIR}/docs/checks)
add_executable(cuda-tidy Examine.cpp Main.cpp ${sources} ${CMAKE_CURRENT_BINARY_DIR}/CheckPages.inc)
use_clang_pch(cuda-tidy)
set_source_files_properties(report/CheckPages.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cuda-tidy PRIVATE cuda_tidy_checks cuda_tidy_input clang_tidy_libraries)
set_source_files_properties(input/Options.cpp report/SarifReport.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDA_TIDY_VERSION="${PROJECT_VERSION}")

# The tool finds the runtime beside itself, in a build folder as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include/cufetch ${PROJECT_BINARY_DIR}/include/cufetch SYMBOLIC)
