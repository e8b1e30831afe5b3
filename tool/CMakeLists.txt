# What the command and the editor server share.
file(GLOB shared CONFIGURE_DEPENDS input/*.cpp analysis/Configuration.cpp)
add_library(cuda_tidy_input STATIC ${shared})
target_link_libraries(cuda_tidy_input PUBLIC clang_headers)
add_subdirectory(clangd)

file(GLOB sources CONFIGURE_DEPENDS
  *.cpp analysis/*.cpp cache/*.cpp fix/*.cpp preamble/*.cpp report/*.cpp)
list(REMOVE_ITEM sources ${shared})
embed_folder(${CMAKE_CURRENT_BINARY_DIR}/CheckPages.inc ${PROJECT_SOURCE_DIR}/docs/checks)
add_executable(cuda-tidy ${sources} ${CMAKE_CURRENT_BINARY_DIR}/CheckPages.inc)
set_source_files_properties(report/CheckPages.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
find_library(CLANG_TIDY_LIBRARY clangTidy PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_TIDY_UTILS_LIBRARY clangTidyUtils PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
target_link_libraries(cuda-tidy PRIVATE
  cuda_tidy_checks cuda_tidy_input ${CLANG_TIDY_UTILS_LIBRARY} ${CLANG_TIDY_LIBRARY} clang_libraries)
set_source_files_properties(Options.cpp report/SarifReport.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDA_TIDY_VERSION="${PROJECT_VERSION}")
set_source_files_properties(input/Toolkit.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDA_TIDY_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

# The tool finds the runtime beside itself, in a build folder as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include/cufetch ${PROJECT_BINARY_DIR}/include/cufetch SYMBOLIC)
