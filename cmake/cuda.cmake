find_program(VRIMMEL_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)

# The kernels are C++20, which nvcc has had since version 12.
set(nvcc_is_usable OFF)
if(VRIMMEL_NVCC)
  execute_process(COMMAND ${VRIMMEL_NVCC} --version OUTPUT_VARIABLE nvcc_says)
  if(nvcc_says MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
    set(nvcc_is_usable ON)
  endif()
endif()
option(VRIMMEL_CUDA "Build the CUDA backend" ${nvcc_is_usable})

if(VRIMMEL_CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${VRIMMEL_NVCC})
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    # The last also gives PTX, which the driver compiles for newer cards.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90 CACHE STRING "GPUs to build for")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  # CMake 3.25.1 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
else()
  message(STATUS "Building without the CUDA backend")
endif()

# The `checked` backend needs Thrust's headers, with or without the toolkit.
set(toolkit_includes ${CUDAToolkit_INCLUDE_DIRS})
if(VRIMMEL_NVCC)
  file(REAL_PATH ${VRIMMEL_NVCC} nvcc_file)
  cmake_path(GET nvcc_file PARENT_PATH nvcc_folder)
  list(APPEND toolkit_includes ${nvcc_folder}/../include)
endif()
find_path(THRUST_INCLUDE_DIR thrust/scan.h HINTS ${toolkit_includes} PATH_SUFFIXES cccl REQUIRED)
