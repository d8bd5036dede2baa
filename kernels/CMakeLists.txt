add_library(vrimmel_kernels INTERFACE)
target_include_directories(vrimmel_kernels INTERFACE .)
target_link_libraries(vrimmel_kernels INTERFACE vrimmel_options)

add_subdirectory(cuda)
