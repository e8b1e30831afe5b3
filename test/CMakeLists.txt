find_program(CUDA_TIDY_NVCC nvcc HINTS ENV CUDA_PATH ENV CUDA_HOME PATH_SUFFIXES bin
             PATHS /usr/local/cuda REQUIRED)
find_package(GTest CONFIG QUIET)
set(has_gtest False)
if(GTest_FOUND)
  set(has_gtest True)
  add_subdirectory(unit)
endif()
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_custom_target(check
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
