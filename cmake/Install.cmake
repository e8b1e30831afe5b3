# `cmake --install`. The programs find their files from their own place, so the
# folders below the prefix are fixed, and the prefix may move.

include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/cufetch)

install(DIRECTORY runtime/include/ DESTINATION include)
install(TARGETS cufetch EXPORT cufetch INCLUDES DESTINATION include)
install(EXPORT cufetch NAMESPACE cufetch:: FILE cufetchTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/cufetchConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/cufetchConfig.cmake ${PROJECT_BINARY_DIR}/cufetchConfigVersion.cmake
  DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION share/doc/cuda-tidy RENAME copyright)

if(NOT CUDA_TIDY_BUILD_TOOLS)
  return()
endif()

set(programs cuda-tidy cuda-tidy-clangd cufetch-sim)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS ${programs} CudaTidy RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/cuda-tidy DESTINATION share)
install(DIRECTORY docs/ DESTINATION share/doc/cuda-tidy)

install(TARGETS cufetch_sim EXPORT cufetch ARCHIVE DESTINATION lib)
install(DIRECTORY runtime/sim/include/ DESTINATION include)
install(FILES runtime/sim/CufetchSimulation.cmake DESTINATION ${package_folder})

if(is_top_level)
  include(cmake/Packages.cmake)
endif()
