add_library(vrimmel_checked_device INTERFACE)
target_compile_definitions(vrimmel_checked_device INTERFACE VRIMMEL_CHECKED_DEVICE)

add_library(vrimmel_checked STATIC checked_backend.cpp)
target_link_libraries(vrimmel_checked PUBLIC vrimmel_kernels PRIVATE vrimmel_checked_device)
vrimmel_optimise(1 vrimmel_checked)

# The same bits as on the CPU: nothing fused, approximated or flushed.
add_library(vrimmel_device_options INTERFACE)
target_compile_options(vrimmel_device_options INTERFACE
  -fmad=false -prec-div=true -prec-sqrt=true -ftz=false
  # A host call in device code is otherwise only a warning, and gives an empty kernel.
  "SHELL:-Werror cross-execution-space-call"
  --expt-relaxed-constexpr
  # Names source lines in the reports of warpsim, compute-sanitizer and profilers.
  -lineinfo
  # Several architectures would otherwise be most of each program, and of the GPU bundle.
  -Xfatbin=-compress-all
  $<$<BOOL:${VRIMMEL_WERROR}>:-Werror=all-warnings>)

# It is part of every configuration, so that the linter finds its flags.
add_library(vrimmel_without_cuda OBJECT EXCLUDE_FROM_ALL without_cuda.cpp)
file(CONFIGURE OUTPUT why_no_cuda.inc CONTENT "R\"cmake(@why_no_cuda@)cmake\"\n" @ONLY)
target_include_directories(vrimmel_without_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vrimmel_without_cuda PRIVATE vrimmel_kernels)

if(has_cuda)
  add_library(vrimmel_cuda STATIC cuda_backend.cu)
  target_link_libraries(vrimmel_cuda PRIVATE vrimmel_device_options)
  # Leaves the PTX where scripts/check_kernels.py reads it.
  target_compile_options(vrimmel_cuda PRIVATE --keep --keep-dir=${CMAKE_CURRENT_BINARY_DIR})
else()
  add_library(vrimmel_cuda STATIC $<TARGET_OBJECTS:vrimmel_without_cuda>)
endif()
target_link_libraries(vrimmel_cuda PUBLIC vrimmel_kernels)
