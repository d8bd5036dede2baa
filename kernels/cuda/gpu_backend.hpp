// The GPU executor, built twice from one source: by nvcc as `cuda`, and by the host compiler as
// `checked`, which runs anywhere and looks for the faults that would only show on a GPU.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "flocking/backend.hpp"
#include "step/backend.hpp"

namespace vrimmel {

enum class CopyDirection : uint8_t { to_gpu, within_gpu, to_host };

/// A GPU on which several runs share their launches. Threads may use its backends at the same time.
class SharedGpu {
 public:
  SharedGpu() = default;
  SharedGpu(const SharedGpu&) = delete;
  SharedGpu& operator=(const SharedGpu&) = delete;
  virtual ~SharedGpu() = default;

  /// The backend may outlive this object.
  virtual std::unique_ptr<Backend> make_backend() = 0;
  /// Each kernel that `take_steps` needs is launched once for all the backends that it steps.
  virtual void launch_together(const std::function<void()>& take_steps) = 0;

  /// Memory on the GPU, which may outlive this object.
  virtual std::shared_ptr<void> allocate(size_t bytes) = 0;
  /// Follows all work of the backends, and is complete on return. A copy within the GPU also
  /// follows the work that other libraries have given it.
  virtual void copy(void* to, const void* from, size_t bytes, CopyDirection direction) = 0;
};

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
/// For up to `runs` backends at a time. They keep to that device, whichever thread calls them and
/// whatever device is current.
std::unique_ptr<SharedGpu> share(int device, uint32_t runs);
std::unique_ptr<flocking::Backend> make_flock_backend(int device);

}  // namespace cuda_gpu

namespace checked_gpu {

/// Counts this thread's calls to the emulated GPU.
struct Calls {
  size_t launches = 0;  ///< Of kernels and memsets, whether in a graph or not.
  size_t replays = 0;   ///< Of graphs.
  size_t waits = 0;
  size_t idle_waits = 0;  ///< Those after which the GPU would have no work left.
  size_t allocations = 0;
};
Calls& calls();

std::unique_ptr<SharedGpu> share(uint32_t runs);
std::unique_ptr<flocking::Backend> make_flock_backend();

}  // namespace checked_gpu

}  // namespace vrimmel
