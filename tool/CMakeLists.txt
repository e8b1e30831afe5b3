# What the command and the editor server share.
file(GLOB shared CONFIGURE_DEPENDS input/*.cpp)
embed_folder(${CMAKE_CURRENT_BINARY_DIR}/EarlierRuntimes.inc ${CMAKE_CURRENT_SOURCE_DIR}/input/earlier-runtimes)
add_library(cuda_tidy_input STATIC ${shared} ${CMAKE_CURRENT_BINARY_DIR}/EarlierRuntimes.inc)
target_link_libraries(cuda_tidy_input PUBLIC clang_headers)
use_clang_pch(cuda_tidy_input)
add_subdirectory(clangd)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS build/*.cpp engine/*.cpp fix/*.cpp report/*.cpp)
embed_folder(${CMAKE_CURRENT_BINARY_DIR}/CheckPages.inc ${PROJECT_SOURCE_DIR}/docs/checks)
add_executable(cuda-tidy Examine.cpp Main.cpp ${sources} ${CMAKE_CURRENT_BINARY_DIR}/CheckPages.inc)
use_clang_pch(cuda-tidy)
set_source_files_properties(input/RuntimeCopy.cpp report/CheckPages.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cuda-tidy PRIVATE cuda_tidy_checks cuda_tidy_input clang_tidy_libraries)
set_source_files_properties(input/Options.cpp input/RuntimeCopy.cpp report/SarifReport.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDA_TIDY_VERSION="${PROJECT_VERSION}")

# The tool finds the runtime beside itself, in a build folder as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include/cufetch ${PROJECT_BINARY_DIR}/include/cufetch SYMBOLIC)

# What it copies into a project is one file for each part of the runtime.
set(runtime ${PROJECT_SOURCE_DIR}/runtime/include/cufetch)
file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${runtime} ${runtime}/*.cuh ${runtime}/*.h)
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS ${runtime}/*)
foreach(part IN LISTS parts)
  set(output ${PROJECT_BINARY_DIR}/share/cuda-tidy/cufetch/${part})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${runtime} -DPART=${part} -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/SingleHeader.cmake
    DEPENDS ${runtime_sources} ${PROJECT_SOURCE_DIR}/cmake/SingleHeader.cmake
    VERBATIM)
  list(APPEND single_headers ${output})
endforeach()
add_custom_target(cufetch_single_headers DEPENDS ${single_headers})
add_dependencies(cuda-tidy cufetch_single_headers)
