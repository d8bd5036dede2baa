#include "cuda/cuda_device.cuh"
#include "cuda/gpu_backend.hpp"
#include "cuda/gpu_executor.cuh"

namespace vrimmel::cuda_gpu {

std::optional<std::string> why_unavailable() {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    return "no NVIDIA driver for CUDA " + std::to_string(CUDART_VERSION / 1000) + " was found";
  }
  if (status == cudaSuccess && count == 0) status = cudaErrorNoDevice;
  if (status == cudaSuccess) {
    // Fails on a card that is older than every architecture in this build.
    cudaFuncAttributes attributes{};
    status = cudaFuncGetAttributes(&attributes, run_kernel<ThreadPerItem<CloseStep>>);
  }
  if (status == cudaSuccess) return std::nullopt;
  cudaGetLastError();
  return cudaGetErrorString(status);
}

std::unique_ptr<Backend> make_backend() {
  return std::make_unique<Stepper<GpuExecutor<Device>>>();
}

}  // namespace vrimmel::cuda_gpu
