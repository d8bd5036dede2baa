add_library(vrimmel_checked_device INTERFACE)
target_compile_definitions(vrimmel_checked_device INTERFACE
  VRIMMEL_CHECKED_DEVICE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
if(NOT THRUST_INCLUDE_DIR STREQUAL "/usr/include")
  target_include_directories(vrimmel_checked_device SYSTEM INTERFACE ${THRUST_INCLUDE_DIR})
endif()

add_library(vrimmel_checked STATIC checked_backend.cpp)
target_link_libraries(vrimmel_checked PUBLIC vrimmel_kernels PRIVATE vrimmel_checked_device)
if(VRIMMEL_SANITIZE)
  # Thrust makes its policies by binding a reference to null.
  target_compile_options(vrimmel_checked PRIVATE -fno-sanitize=null)
endif()

if(VRIMMEL_CUDA)
  add_library(vrimmel_cuda STATIC cuda_backend.cu)
  target_link_libraries(vrimmel_cuda PRIVATE CUDA::cudart_static)
  target_compile_options(vrimmel_cuda PRIVATE
    # The same bits as on the CPU: nothing fused, approximated or flushed.
    -fmad=false -prec-div=true -prec-sqrt=true -ftz=false
    # A host call in device code is otherwise only a warning, and gives an empty kernel.
    "SHELL:-Werror cross-execution-space-call"
    --expt-relaxed-constexpr
    # Five architectures would otherwise be most of each program, and of the GPU bundle.
    -Xfatbin=-compress-all
    # Leaves the PTX where scripts/check_kernels.py reads it.
    --keep --keep-dir=${CMAKE_CURRENT_BINARY_DIR}
    $<$<BOOL:${VRIMMEL_WERROR}>:-Werror=all-warnings>)
else()
  add_library(vrimmel_cuda STATIC without_cuda.cpp)
endif()
target_link_libraries(vrimmel_cuda PUBLIC vrimmel_kernels)
