# find_package(cufetch) gives cufetch::cufetch. Where the tools are installed
# too, it also gives cufetch::sim and cufetch_add_simulation().

if(TARGET cufetch::cufetch)
  return()
endif()
# Where /lib is a link to /usr/lib, CMake may come by either way.
get_filename_component(cufetch_package_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${cufetch_package_folder}/cufetchTargets.cmake")

if(TARGET cufetch::sim)
  find_program(CUFETCH_SIM_PROGRAM cufetch-sim
    PATHS "${cufetch_package_folder}/../../../bin" NO_DEFAULT_PATH)
  include("${cufetch_package_folder}/CufetchSimulation.cmake")
  if(CUFETCH_CUDA_INCLUDE_DIR)
    set_property(TARGET cufetch::sim APPEND PROPERTY
      INTERFACE_INCLUDE_DIRECTORIES "${CUFETCH_CUDA_INCLUDE_DIR}")
  endif()
endif()
unset(cufetch_package_folder)
