embed_folder(${CMAKE_CURRENT_BINARY_DIR}/PreludeFiles.inc ${CMAKE_CURRENT_SOURCE_DIR}/prelude/include)
embed_folder(${CMAKE_CURRENT_BINARY_DIR}/RuntimeFiles.inc ${PROJECT_SOURCE_DIR}/runtime/include)

# One set of objects serves the plugin, the tool and the editor server.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cuda_tidy_checks OBJECT ${sources}
  ${CMAKE_CURRENT_BINARY_DIR}/PreludeFiles.inc ${CMAKE_CURRENT_BINARY_DIR}/RuntimeFiles.inc)
target_link_libraries(cuda_tidy_checks PUBLIC clang_headers)
target_include_directories(cuda_tidy_checks PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_precompile_headers(cuda_tidy_checks PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang/AST/DynamicRecursiveASTVisitor.h>
  <clang/ASTMatchers/ASTMatchFinder.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Lexer.h>
  <clang/Lex/Preprocessor.h>
  <llvm/Support/JSON.h>)

# clang-tidy supplies LLVM's symbols when it loads the plugin.
add_library(CudaTidy MODULE)
target_link_libraries(CudaTidy PRIVATE cuda_tidy_checks)
