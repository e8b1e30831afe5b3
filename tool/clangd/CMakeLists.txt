# clangd from LLVM's static libraries, with our checks linked in.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cuda-tidy-clangd ${sources})
use_clang_pch(cuda-tidy-clangd)

foreach(name IN ITEMS clangdMain clangDaemon clangDaemonTweaks clangdSupport clangIncludeCleaner
                      clangQuery clangTidy clangTidyUtils)
  find_library(${name}_LIBRARY lib${name}.a PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
  list(APPEND archives ${${name}_LIBRARY})
endforeach()
file(GLOB stock_checks ${LLVM_LIBRARY_DIR}/libclangTidy*Module.a)
find_package(Threads REQUIRED)

# Nothing refers to the refactorings: they register themselves.
target_link_libraries(cuda-tidy-clangd PRIVATE
  cuda_tidy_checks cuda_tidy_input
  -Wl,--whole-archive,${clangDaemonTweaks_LIBRARY},--no-whole-archive
  -Wl,--start-group ${archives} ${stock_checks} -Wl,--end-group
  clang_libraries Threads::Threads)

# Hooks.cpp is the one list of the functions that the linker must divert.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Hooks.cpp)
file(READ Hooks.cpp hooks)
string(REGEX MATCHALL "\"_Z[A-Za-z0-9_]+\"" symbols "${hooks}")
list(TRANSFORM symbols REPLACE "\"(.*)\"" "LINKER:--wrap=\\1")
target_link_options(cuda-tidy-clangd PRIVATE ${symbols})
