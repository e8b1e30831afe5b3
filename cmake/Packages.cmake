# `cpack` makes a .deb that uses the system's LLVM, and a tarball that has its own.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The cuda-tidy project")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "ports CUDA texture references, and finds bind and load bugs")
set(CPACK_PACKAGE_FILE_NAME cuda-tidy-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A command, a clang-tidy plugin and a language server with checks for CUDA;
cufetch, the header-only runtime that fixed code uses; and its CPU simulator.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A parse reads clang's headers and the C++ library's. CUDA may come from anywhere.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev, g++ | libstdc++-dev")
# The simulator runs clang, and the plugin runs in clang-tidy.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang-${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-tidy-${LLVM_VERSION_MAJOR})

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake)
set(CPACK_CLANG_HEADERS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
include(CPack)
