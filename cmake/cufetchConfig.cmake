# find_package(cufetch) gives cufetch::cufetch. Where the tools are installed
# too, it also gives cufetch::sim and cufetch_add_simulation().

if(TARGET cufetch::cufetch)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/cufetchTargets.cmake")

if(TARGET cufetch::sim)
  find_program(CUFETCH_SIM_PROGRAM cufetch-sim
    PATHS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" NO_DEFAULT_PATH)
  include("${CMAKE_CURRENT_LIST_DIR}/CufetchSimulation.cmake")
  if(CUFETCH_CUDA_INCLUDE_DIR)
    set_property(TARGET cufetch::sim APPEND PROPERTY
      INTERFACE_INCLUDE_DIRECTORIES "${CUFETCH_CUDA_INCLUDE_DIR}")
  endif()
endif()
