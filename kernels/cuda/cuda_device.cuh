// The CUDA runtime calls behind GpuExecutor: the only code that `checked` does not run.
#pragma once

#include <cuda_runtime.h>
#include <thrust/system/cuda/execution_policy.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "step/world.hpp"

namespace vrimmel::cuda_gpu {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA failed while ") + doing + ": " +
                           cudaGetErrorString(status));
}

template <class Kernel>
__global__ void run_kernel(const __grid_constant__ World world) {
  Kernel::run(world, blockIdx.x * blockDim.x + threadIdx.x);
}

class Device {
 public:
  struct DestroyEvent {
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };
  using Event = std::unique_ptr<CUevent_st, DestroyEvent>;

  Device() { check(cudaStreamCreate(&stream_), "creating a stream"); }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() { cudaStreamDestroy(stream_); }

  static std::string description() {
    int device = 0;
    cudaDeviceProp properties{};
    check(cudaGetDevice(&device), "choosing a GPU");
    check(cudaGetDeviceProperties(&properties, device), "asking for the GPU's name");
    return properties.name;
  }

  static void* allocate(size_t bytes) {
    void* block = nullptr;
    const cudaError_t status = bytes > 0 ? cudaMalloc(&block, bytes) : cudaSuccess;
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // Clears it, so that a smaller run can follow.
      throw std::runtime_error("the GPU has no room for another " + std::to_string(bytes >> 20U) +
                               " MiB. Use fewer agents, or --backend cpu");
    }
    check(status, "allocating memory");
    return block;
  }
  /// cudaFree waits for kernels that may still use the block.
  static void release(void* block) { cudaFree(block); }

  void copy_to_device(void* to, const void* from, size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream_), "copying to the GPU");
    check(cudaStreamSynchronize(stream_), "copying to the GPU");
  }
  void copy_to_host(void* to, const void* from, size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream_), "running the step");
    check(cudaStreamSynchronize(stream_), "running the step");
  }
  void zero(void* block, size_t bytes) {
    check(cudaMemsetAsync(block, 0, bytes, stream_), "clearing memory");
  }

  template <class Kernel>
  void launch(uint32_t blocks, uint32_t threads, const World& world) {
    run_kernel<Kernel><<<blocks, threads, 0, stream_>>>(world);
    check(cudaGetLastError(), "launching a kernel");
  }

  template <class Scratch, class Algorithm>
  void with_thrust(Scratch& scratch, Algorithm algorithm) {
    algorithm(thrust::cuda::par_nosync(scratch).on(stream_));
  }

  Event record() {
    cudaEvent_t created = nullptr;
    check(cudaEventCreate(&created), "creating an event");
    Event event(created);
    check(cudaEventRecord(created, stream_), "recording an event");
    return event;
  }
  static double seconds_between(const Event& start, const Event& end) {
    float milliseconds = 0.0F;
    check(cudaEventSynchronize(end.get()), "running the step");
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "reading an event");
    return 1e-3 * static_cast<double>(milliseconds);
  }

 private:
  cudaStream_t stream_ = nullptr;
};

}  // namespace vrimmel::cuda_gpu
