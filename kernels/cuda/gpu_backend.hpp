// The GPU executor, built twice from one source: by nvcc as `cuda`, and by the host compiler as
// `checked`, which runs anywhere and looks for the faults that would only show on a GPU.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "step/backend.hpp"

namespace vrimmel {

namespace cuda_gpu {

struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// 0 if there is no driver, or the program was built without CUDA.
int device_count();
/// The device that the calling thread has made current, or else 0.
int current_device();
/// Why that device cannot be used, or nothing if it can.
std::optional<std::string> why_unavailable(int device);
/// The backend keeps to that device, whichever thread calls it and whatever device is current.
std::unique_ptr<Backend> make_backend(int device);

}  // namespace cuda_gpu

namespace checked_gpu {

/// Counts this thread's calls to the emulated GPU.
struct Calls {
  size_t launches = 0;  ///< A scan or a memset counts as one.
  size_t waits = 0;
  size_t allocations = 0;
};
Calls& calls();

std::unique_ptr<Backend> make_backend();

}  // namespace checked_gpu

}  // namespace vrimmel
