# The simulator stands in for the CUDA runtime's library, so it needs only the headers.
find_path(CUFETCH_CUDA_INCLUDE_DIR cuda_runtime_api.h
  HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} ${CUDAToolkit_ROOT} ENV CUDA_PATH ENV CUDA_HOME
  PATHS /usr/local/cuda
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)

# cufetch_add_simulation(<target> <source>... [OPTIONS <option>...])
#
# Adds an executable that runs CUDA sources on the CPU. The target's include
# folders, definitions and C++ standard apply to its .cu files too, and OPTIONS
# are passed to cufetch-sim.
function(cufetch_add_simulation target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  if(NOT TARGET cufetch::sim)
    message(FATAL_ERROR "The simulator needs Linux, CXX among the project's languages, and CUDA's "
                        "headers: set CUFETCH_CUDA_INCLUDE_DIR")
  endif()
  if(TARGET cufetch-sim)
    set(compiler $<TARGET_FILE:cufetch-sim>)
  else()
    find_program(CUFETCH_SIM_PROGRAM cufetch-sim REQUIRED)
    set(compiler ${CUFETCH_SIM_PROGRAM})
  endif()
  if(CUFETCH_CUDA_INCLUDE_DIR)
    list(PREPEND arg_OPTIONS --cuda-path=${CUFETCH_CUDA_INCLUDE_DIR}/..)
  endif()

  add_executable(${target})
  target_link_libraries(${target} PRIVATE cufetch::sim)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)

  set(folders $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
  set(definitions $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  set(standard $<TARGET_PROPERTY:${target},CXX_STANDARD>)
  set(object_folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.sim)
  file(MAKE_DIRECTORY ${object_folder})

  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    if(NOT source MATCHES "\\.cu$")
      target_sources(${target} PRIVATE ${source})
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM stem)
    string(MD5 hash ${source})
    set(object ${object_folder}/${stem}-${hash}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${compiler} -c ${source} -o ${object} -MF ${object}.d
              "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
              "$<$<BOOL:${standard}>:-std=c++${standard}>"
              ${arg_OPTIONS}
      DEPENDS ${source} ${compiler}
      DEPFILE ${object}.d
      COMMENT "Building ${stem}.cu for the simulator"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${object})
  endforeach()

  list(FILTER arg_OPTIONS INCLUDE REGEX "^-f(no-)?sanitize")
  target_compile_options(${target} PRIVATE ${arg_OPTIONS})
  target_link_options(${target} PRIVATE ${arg_OPTIONS})
endfunction()
