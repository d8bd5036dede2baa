// Runs the step as kernels, one thread per item. `Device` is all that differs between a real GPU
// (cuda_device.cuh) and its stand-in on the host (checked_device.hpp).
#pragma once

#include <thrust/scan.h>

#include <memory>
#include <span>
#include <vector>

#include "step/stepper.hpp"

namespace vrimmel {

template <class Device, class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(const Device& device, size_t size)
      : memory_(device.allocate(size * sizeof(T))), size_(size) {}

  View<T> view() const { return {ResidentMemory{}, static_cast<T*>(memory_.get()), size_}; }

 private:
  typename Device::Memory memory_;
  size_t size_ = 0;
};

/// Thrust's allocator: one block that is kept, so that a scan inside a step allocates nothing.
template <class Device>
class ScanScratch {
 public:
  using value_type = char;

  explicit ScanScratch(const Device& device) : device_(&device) {}

  char* allocate(std::ptrdiff_t bytes) {
    if (static_cast<size_t>(bytes) > block_.view().size()) {
      block_ = DeviceBuffer<Device, char>(*device_, bytes);
    }
    return block_.view().data();
  }
  void deallocate(char* /*block*/, size_t /*bytes*/) {}

 private:
  const Device* device_;
  DeviceBuffer<Device, char> block_;
};

/// Threads are launched up to a bound; those past the count, which only the device knows, return.
template <class Work>
struct ThreadPerItem {
  VRIMMEL_HD static void run(const World& world, uint32_t thread) {
    if (thread < Work::count(world)) Work::run(world, thread);
  }
};

template <class Work>
struct ThreadPerLane {
  VRIMMEL_HD static void run(const World& world, uint32_t thread) {
    if (thread < Work::count(world)) Work::run(world, SingleAgent(thread));
  }
};

template <class Device>
class GpuExecutor {
 public:
  template <class T>
  using Buffer = DeviceBuffer<Device, T>;

  template <class... Arguments>
  explicit GpuExecutor(Arguments... arguments) : device_(arguments...) {}
  GpuExecutor(const GpuExecutor&) = delete;
  GpuExecutor& operator=(const GpuExecutor&) = delete;
  ~GpuExecutor() = default;

  template <class T>
  Buffer<T> allocate(size_t size) const {
    return {device_, size};
  }

  std::string description() const { return device_.description(); }
  static bool is_serial() { return false; }
  std::optional<size_t> bytes_free() const { return device_.bytes_free(); }

  template <class T>
  void upload(std::span<const T> values, View<T> to) {
    if (!values.empty()) device_.copy_to_device(to.data(), values.data(), values.size_bytes());
  }
  template <class T>
  void download(View<const T> from, std::span<T> values) {
    if (!values.empty()) device_.copy_to_host(values.data(), from.data(), values.size_bytes());
  }

  /// Starts an asynchronous copy to the host. `values` must not change until receive() returns.
  template <class T>
  void send(View<T> values) {
    const size_t bytes = values.size() * sizeof(T);
    if (bytes > pinned_bytes_) {
      pinned_ = device_.allocate_pinned(bytes);
      pinned_bytes_ = bytes;
    }
    device_.begin_copy_to_host(pinned_.get(), values.data(), bytes);
  }
  template <class T>
  std::span<const T> receive(View<T> sent) {
    device_.finish_copy_to_host();
    return {static_cast<const T*>(pinned_.get()), sent.size()};
  }

  void zero(View<uint32_t> values) {
    if (values.size() > 0) device_.zero(values.data(), values.size() * sizeof(uint32_t));
  }

  /// One scan of the greatest size makes the scratch block large enough for all.
  void prepare_scan(View<uint32_t> values) {
    zero(values);
    scan(values);
  }
  void scan(View<uint32_t> values) {
    device_.with_thrust(scratch_, [&](auto policy) {
      thrust::exclusive_scan(policy, values.data(), values.data() + values.size(), values.data());
    });
  }

  template <class Work>
  void for_each(const World& world, uint32_t bound) {
    launch<ThreadPerItem<Work>>(world, bound);
  }
  template <class Work>
  void for_each_batch(const World& world, uint32_t bound) {
    launch<ThreadPerLane<Work>>(world, bound);
  }
  void find_neighbours(const World& world, uint32_t bound) {
    for_each<FindNeighbours>(world, bound);
  }

  template <class Model>
  void choose_velocities(const World& world, uint32_t bound) {
    for_each<ChooseVelocity<Model>>(world, bound);
    if constexpr (Model::kHasFallback) for_each<ChooseLeastViolation<Model>>(world, bound);
  }

  void start_stopwatch() { started_ = device_.record(); }
  double stopwatch() { return device_.seconds_between(started_, device_.record()); }

  void start_timing() {
    timing_ = true;
    spans_.clear();
    seconds_ = {};
  }
  template <class Work>
  void timed(Pass pass, Work work) {
    if (!timing_) return work();
    typename Device::Event start = device_.record();
    work();
    spans_.push_back({pass, std::move(start), device_.record()});
  }
  PassSeconds seconds() {
    for (const Span& span : spans_) {
      seconds_[static_cast<size_t>(span.pass)] += device_.seconds_between(span.start, span.end);
    }
    spans_.clear();
    return seconds_;
  }

 private:
  struct Span {
    Pass pass;
    typename Device::Event start;
    typename Device::Event end;
  };

  template <class Kernel>
  void launch(const World& world, uint32_t bound) {
    constexpr uint32_t kBlock = 128;
    if (bound == 0) return;  // An empty grid is an error in CUDA.
    device_.template launch<Kernel>((bound + kBlock - 1) / kBlock, kBlock, world);
  }

  typename Device::PinnedMemory pinned_;  ///< Outlives the device, which may be copying.
  size_t pinned_bytes_ = 0;
  Device device_;
  typename Device::Event started_{};
  ScanScratch<Device> scratch_{device_};
  bool timing_ = false;
  std::vector<Span> spans_;
  PassSeconds seconds_{};
};

}  // namespace vrimmel
