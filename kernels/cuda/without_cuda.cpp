// Takes the place of cuda_backend.cu where there is no nvcc.
#include <stdexcept>

#include "cuda/gpu_backend.hpp"

namespace vrimmel::cuda_gpu {

constexpr const char* kReason = "this program was built without CUDA";

std::optional<std::string> why_unavailable() {
  return kReason;
}

std::unique_ptr<Backend> make_backend() {
  throw std::runtime_error(kReason);
}

}  // namespace vrimmel::cuda_gpu
