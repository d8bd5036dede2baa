// Runs the step as kernels, one thread per item. `Device` is all that differs between a real GPU
// (cuda_device.cuh) and its stand-in on the host (checked_device.hpp).
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cuda/fusion.hpp"
#include "cuda/gpu_backend.hpp"
#include "cuda/launch_queue.hpp"
#include "cuda/orca_kernel.hpp"
#include "cuda/scan_cells.hpp"
#include "flocking/stepper.hpp"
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

template <class Device>
class GpuExecutor {
 public:
  using Queue = LaunchQueue<Device>;
  using State = typename Device::State;
  template <class T>
  using Buffer = DeviceBuffer<Device, T>;
  static constexpr bool kIsGpu = true;
  static constexpr bool kReadsHostMemory = false;

  explicit GpuExecutor(std::shared_ptr<Queue> queue)
      : queue_(std::move(queue)), member_(join_queue()) {}
  GpuExecutor(const GpuExecutor&) = delete;
  GpuExecutor& operator=(const GpuExecutor&) = delete;
  ~GpuExecutor() {
    const auto lock = queue_->lock();
    queue_->leave(member_);
  }

  template <class T>
  Buffer<T> allocate(size_t size) const {
    return {queue_->device(), size};
  }
  template <class T>
  void release(Buffer<T>& buffer) {
    if (buffer.view().size() > 0) after_launches([](Device& /*device*/) {});
    buffer = {};
  }
  /// Must be called before buffers are freed in any other way.
  void abandon_work() {
    const auto lock = queue_->lock();
    queue_->abandon(member_);
    if (pinned_) queue_->device().abandon_copy_to_host(pinned_.get());
  }

  std::string description() const { return queue_->device().description(); }
  static bool is_serial() { return false; }
  std::optional<size_t> bytes_free() const { return queue_->device().bytes_free(); }

  void prepare(World& world) const { world.counter_cell = queue_->counter_cell(member_); }
  Counters read_counters(const World& /*world*/) {
    const auto lock = queue_->lock();
    return queue_->read_counters(member_);
  }

  template <class T>
  void upload(std::span<const T> values, View<T> to) {
    if (values.empty()) return;
    const auto lock = queue_->lock();
    queue_->device_for_writing(member_).copy_to_device(to.data(), values.data(),
                                                       values.size_bytes());
  }
  template <class T>
  void download(View<const T> from, std::span<T> values) {
    if (values.empty()) return;
    after_launches([&](Device& device) {
      device.copy_to_host(values.data(), from.data(), values.size_bytes());
    });
  }
  void zero(View<uint32_t> values) {
    if (values.size() == 0) return;
    after_launches(
        [&](Device& device) { device.zero(values.data(), values.size() * sizeof(uint32_t)); });
  }

  /// Starts an asynchronous copy to the host. `values` must not change until receive() returns.
  template <class T>
  void send(View<T> values) {
    const size_t bytes = values.size() * sizeof(T);
    after_launches([&](Device& device) {
      if (bytes > pinned_bytes_) {
        pinned_ = device.allocate_pinned(bytes);
        pinned_bytes_ = bytes;
      }
      device.begin_copy_to_host(pinned_.get(), values.data(), bytes);
    });
  }
  template <class T>
  std::span<const T> receive(View<T> sent) {
    const auto lock = queue_->lock();
    queue_->device().finish_copy_to_host(pinned_.get());
    return {static_cast<const T*>(pinned_.get()), sent.size()};
  }

  void submit() {
    const auto lock = queue_->lock();
    queue_->submit();
  }

  /// The kernels that `work` launches follow all earlier ones, on a second stream.
  template <class Work>
  void beside(Work work) {
    collect_beside(true);
    work();
    collect_beside(false);
  }
  /// Later work waits for that stream. The host does not.
  void join() {
    const auto lock = queue_->lock();
    queue_->join_streams();
  }

  /// CloseStep and CountCells do not depend on each other. So the count goes before the last step's
  /// CloseStep, where it may be fused with Move, and the scan takes over CloseStep's work.
  void scan_cells(const World& world, uint32_t bound) {
    const auto lock = queue_->lock();
    const uint32_t index = queue_->index_of(member_, world);
    const bool closes_step = ends_with<ThreadPerItem<CloseStep>>(index);
    if (closes_step) queue_->pending(member_).pop_back();
    add_item_kernel<CountCells>(index, bound);
    const uint32_t threads = tiles_of(world.grid) * kBlockThreads;
    if (closes_step) return add<ScanCells<true>>(index, threads);
    add<ScanCells<false>>(index, threads);
  }
  void gather_by_cell(const World& world, uint32_t bound) {
    launch<ThreadPerItem<GatherByCell, ResetScan>>(world, std::max(bound, tiles_of(world.grid)));
  }

  template <class Work>
  void for_each(const State& world, uint32_t bound) {
    if (bound == 0) return;
    const auto lock = queue_->lock();
    add_item_kernel<Work>(queue_->index_of(member_, world), bound);
  }
  template <class Work>
  void for_each_batch(const State& world, uint32_t bound) {
    launch<ThreadPerLane<Work>>(world, bound);
  }
  void find_neighbours(const World& world, uint32_t bound) {
    for_each<FindNeighbours>(world, bound);
  }
  void find_neighbours_of_woken(const World& world, uint32_t bound) {
    for_each<FindNeighboursOfWoken>(world, bound);
  }

  template <class Model>
  void choose_velocities(const World& world, uint32_t bound) {
    bool is_fused = false;
    if constexpr (std::is_same_v<Model, Orca>) is_fused = fuse_orca(world, bound);
    if (!is_fused) for_each<ChooseVelocity<Model>>(world, bound);
    if constexpr (Model::kHasFallback) for_each<ChooseLeastViolation<Model>>(world, bound);
  }

  void start_stopwatch() { started_ = record(); }
  double stopwatch() { return queue_->device().seconds_between(started_, record()); }

  bool is_timing() const { return timing_; }
  void start_timing() {
    timing_ = true;
    spans_.clear();
    seconds_ = {};
  }
  template <class Work>
  void timed(Pass pass, Work work) {
    if (!timing_) return work();
    typename Device::Event start = record();
    work();
    spans_.push_back({pass, std::move(start), record()});
  }
  PassSeconds seconds() {
    for (const Span& span : spans_) {
      seconds_[static_cast<size_t>(span.pass)] +=
          queue_->device().seconds_between(span.start, span.end);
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

  uint32_t join_queue() {
    const auto lock = queue_->lock();
    return queue_->join();
  }

  void collect_beside(bool is_beside) {
    const auto lock = queue_->lock();
    queue_->collect_beside(member_, is_beside);
  }

  template <class Call>
  auto after_launches(Call call) {
    const auto lock = queue_->lock();
    return call(queue_->device_after(member_));
  }
  typename Device::Event record() {
    return after_launches([](Device& device) { return device.record(); });
  }

  template <class Kernel>
  void launch(const State& world, uint32_t threads) {
    if (threads == 0) return;
    const auto lock = queue_->lock();
    add<Kernel>(queue_->index_of(member_, world), threads);
  }

  /// Replaces the last two kernels if no other pass has come between them or after them.
  bool fuse_orca(const World& world, uint32_t bound) {
    const auto lock = queue_->lock();
    const uint32_t index = queue_->index_of(member_, world);
    if (!OrcaPasses::suit(world) ||
        !ends_with<ThreadPerItem<DropHiddenNeighbours, FollowRoute<Orca>>>(index) ||
        !ends_with<ThreadPerItem<FindNeighbours, SenseWalls<Orca>>>(index, 1))
      return false;
    auto& pending = queue_->pending(member_);
    pending.resize(pending.size() - 2);
    add<OrcaKernel>(index, bound);
    return true;
  }

  // The rest is called with the lock held.

  template <class Kernel>
  void add(uint32_t world, uint32_t threads) {
    queue_->pending(member_).push_back({Device::template handle_of<Kernel>(),
                                        (threads + kBlockThreads - 1) / kBlockThreads, world,
                                        kMayEndStep<Kernel>});
  }

  template <class Kernel>
  bool ends_with(uint32_t world, size_t before_last = 0) const {
    const auto& pending = queue_->pending(member_);
    if (pending.size() <= before_last) return false;
    const auto& last = pending[pending.size() - 1 - before_last];
    return last.world == world && last.kernel == Device::template handle_of<Kernel>();
  }

  template <class Work>
  void add_item_kernel(uint32_t world, uint32_t bound) {
    if (bound > 0 && !fuse<Work>(world, bound, typename FusedAfter<Work>::Type{}))
      add<ThreadPerItem<Work>>(world, bound);
  }

  template <class Work>
  static bool fuse(uint32_t /*world*/, uint32_t /*bound*/, Passes<> /*none*/) {
    return false;
  }
  template <class Work, class Earlier, class... Others>
  bool fuse(uint32_t world, uint32_t bound, Passes<Earlier, Others...> /*candidates*/) {
    if (!ends_with<ThreadPerItem<Earlier>>(world))
      return fuse<Work>(world, bound, Passes<Others...>{});
    const uint32_t threads = queue_->pending(member_).back().blocks * kBlockThreads;
    queue_->pending(member_).pop_back();
    add<ThreadPerItem<Earlier, Work>>(world, std::max(bound, threads));
    return true;
  }

  std::shared_ptr<Queue> queue_;
  uint32_t member_;
  typename Device::PinnedMemory pinned_;
  size_t pinned_bytes_ = 0;
  typename Device::Event started_{};
  bool timing_ = false;
  std::vector<Span> spans_;
  PassSeconds seconds_{};
};

template <class Device, class... Arguments>
std::unique_ptr<flocking::Backend> make_flock_backend_on(Arguments... arguments) {
  return std::make_unique<flocking::Stepper<GpuExecutor<Device>>>(
      std::make_shared<LaunchQueue<Device>>(1, arguments...));
}

template <class Device>
class SharedGpuOf final : public SharedGpu {
 public:
  template <class... Arguments>
  explicit SharedGpuOf(uint32_t runs, Arguments... arguments)
      : queue_(std::make_shared<LaunchQueue<Device>>(runs, arguments...)) {}

  std::unique_ptr<Backend> make_backend() override {
    return std::make_unique<Stepper<GpuExecutor<Device>>>(queue_);
  }

  void launch_together(const std::function<void()>& take_steps) override {
    hold(true);
    try {
      take_steps();
    } catch (...) {
      hold(false);
      throw;
    }
    hold(false);
    const auto lock = queue_->lock();
    queue_->submit();
  }

  std::shared_ptr<void> allocate(size_t bytes) override { return queue_->device().allocate(bytes); }

  void copy(void* to, const void* from, size_t bytes, CopyDirection direction) override {
    const auto lock = queue_->lock();
    Device& device = queue_->device_after_all();
    if (direction == CopyDirection::to_gpu) return device.copy_to_device(to, from, bytes);
    if (direction == CopyDirection::to_host) return device.copy_to_host(to, from, bytes);
    device.copy_on_device(to, from, bytes);
  }

 private:
  void hold(bool is_held) {
    const auto lock = queue_->lock();
    queue_->hold(is_held);
  }

  std::shared_ptr<LaunchQueue<Device>> queue_;
};

}  // namespace vrimmel
