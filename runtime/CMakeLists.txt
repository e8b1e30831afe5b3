add_library(cufetch INTERFACE)
add_library(cufetch::cufetch ALIAS cufetch)
target_include_directories(cufetch INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(cufetch INTERFACE cxx_std_11)

add_subdirectory(sim)
