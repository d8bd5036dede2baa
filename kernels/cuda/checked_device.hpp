// An emulated GPU that exposes as many faults as the host can. Threads run in a shuffled order,
// surplus ones included; fresh memory holds poison; every index and copy is checked; and under
// AddressSanitizer its memory can be touched only inside a launch or a copy.
#pragma once

#include <sanitizer/asan_interface.h>

#include <chrono>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/random.hpp"
#include "cuda/gpu_backend.hpp"
#include "cuda/launches.hpp"

namespace vrimmel::checked_gpu {

template <class AnyWorld>
class Device {
  struct Release {
    void operator()(void* block) const {
      const Access access;
      blocks().erase(static_cast<const char*>(block));
      ::operator delete(block, kAlignment);
    }
  };

 public:
  using State = AnyWorld;
  using Memory = std::unique_ptr<void, Release>;
  using PinnedMemory = Memory;
  using Event = std::chrono::steady_clock::time_point;
  using KernelHandle = void (*)(Device&, const State&, uint32_t blocks);
  /// As in CUDA, a graph keeps the arguments that it was made with.
  struct Graph {
    Launches<KernelHandle> launches;
    const State* on_device;
    std::vector<State> arguments;  ///< One for each launch.
  };

  template <class Kernel>
  static KernelHandle handle_of() {
    return &run<Kernel>;
  }

  static std::string description() { return "the GPU code, run on the CPU"; }

  static std::optional<size_t> bytes_free() { return std::nullopt; }

  static Memory allocate(size_t bytes) {
    if (bytes == 0) return nullptr;
    const Access access;
    ++calls().allocations;
    void* block = ::operator new(bytes, kAlignment);
    std::memset(block, 0xff, bytes);  // NaN as a float, and out of range as an index.
    blocks()[static_cast<const char*>(block)] = bytes;
    return Memory(block);
  }

  static PinnedMemory allocate_pinned(size_t bytes) {
    ++calls().allocations;
    return PinnedMemory(::operator new(bytes, kAlignment));
  }

  /// The copy is made as late as a GPU might make it, and until then its target holds poison.
  void begin_copy_to_host(void* pinned, const void* from, size_t bytes) {
    if (!copies_.try_emplace(pinned, Copy{from, bytes, launches_}).second)
      throw std::logic_error("a copy began before the last one was finished");
    std::memset(pinned, 0xff, bytes);
  }
  void finish_copy_to_host(void* pinned) {
    const auto copy = copies_.extract(pinned);
    if (!copy) return;
    // It waits on a stream of its own, while any later kernels run.
    const bool was_busy = std::exchange(is_busy_, is_busy_ || copy.mapped().launches < launches_);
    copy_to_host(pinned, copy.mapped().from, copy.mapped().bytes);
    is_busy_ = was_busy;
  }
  void abandon_copy_to_host(void* pinned) { copies_.erase(pinned); }

  static void begin_copy_to_device(void* to, const void* from, size_t bytes) {
    const Access access;
    require_on_device(to, bytes);
    std::memcpy(to, from, bytes);
  }
  void copy_to_device(void* to, const void* from, size_t bytes) {
    count_wait();
    begin_copy_to_device(to, from, bytes);
  }
  void copy_to_host(void* to, const void* from, size_t bytes) {
    const Access access;
    count_wait();
    require_on_device(from, bytes);
    std::memcpy(to, from, bytes);
  }
  void copy_on_device(void* to, const void* from, size_t bytes) {
    {
      const Access access;
      require_on_device(from, bytes);
    }
    copy_to_device(to, from, bytes);
  }
  static void zero(void* block, size_t bytes) {
    const Access access;
    ++calls().launches;
    require_on_device(block, bytes);
    std::memset(block, 0, bytes);
  }

  void launch(WorldTable<State> table, const Launches<KernelHandle>& all) {
    if (!all.launches.empty()) run_all(make_graph(table, all));
  }

  static Graph make_graph(WorldTable<State> table, const Launches<KernelHandle>& all) {
    Graph graph{all, table.on_device, {}};
    for (const auto& launch : all.launches)
      graph.arguments.push_back(table.on_host[all.worlds_of(launch).front()]);
    return graph;
  }
  void replay(const Graph& graph) {
    ++calls().replays;
    run_all(graph);
  }

  /// The work is done at once, which is as early as a GPU might do it.
  template <class Launch>
  void beside(Launch launch) {
    launch();
    is_busy_ = true;
  }
  void join() { is_busy_ = false; }

  static Event record() { return std::chrono::steady_clock::now(); }
  static double seconds_between(Event start, Event end) {
    return std::chrono::duration<double>(end - start).count();
  }

 private:
  static constexpr std::align_val_t kAlignment{256};

  void count_wait() const {
    ++calls().waits;
    if (!is_busy_) ++calls().idle_waits;
  }

  void run_all(const Graph& graph) {
    const Access access;
    for (size_t i = 0; i < graph.arguments.size(); ++i) {
      const auto& launch = graph.launches.launches[i];
      ++calls().launches;
      ++launches_;
      for (const uint32_t world : graph.launches.worlds_of(launch))
        launch.kernel(*this, launch.count == 1 ? graph.arguments[i] : graph.on_device[world],
                      launch.blocks);
    }
  }

  /// A block kernel's blocks run one after another, and so do the phases of each.
  template <class Kernel>
  static void run(Device& device, const State& world, uint32_t blocks) {
    if constexpr (BlockKernel<Kernel>) {
      for (uint32_t block = 0; block < blocks; ++block) {
        typename Kernel::Shared shared;
        std::memset(&shared, 0xff, sizeof(shared));
        for (int phase = 0; phase < Kernel::kPhases; ++phase) {
          for (const uint32_t thread : device.shuffled(kBlockThreads))
            Kernel::run(world, phase, shared, thread);
        }
      }
    } else {
      for (const uint32_t thread : device.shuffled(size_t{blocks} * kBlockThreads))
        Kernel::run(world, thread);
    }
  }

  const std::vector<uint32_t>& shuffled(size_t threads) {
    order_.resize(threads);
    std::iota(order_.begin(), order_.end(), 0U);
    for (size_t i = order_.size(); i > 1; --i)
      std::swap(order_[i - 1], order_[scrambled(++draws_) % i]);
    return order_;
  }

  static std::map<const char*, size_t>& blocks() {
    static std::map<const char*, size_t> live;
    return live;
  }

  /// Unpoisons device memory for the lifetime of this object.
  class Access {
   public:
    Access() : lock_(mutex()) {
      for (const auto& [block, bytes] : blocks()) ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    }
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;
    ~Access() {
      for (const auto& [block, bytes] : blocks()) ASAN_POISON_MEMORY_REGION(block, bytes);
    }

   private:
    static std::mutex& mutex() {
      static std::mutex shared;
      return shared;
    }
    std::scoped_lock<std::mutex> lock_;
  };

  static void require_on_device(const void* address, size_t bytes) {
    const auto* first = static_cast<const char*>(address);
    auto block = blocks().upper_bound(first);
    if (block != blocks().begin()) {
      --block;
      if (first + bytes <= block->first + block->second) return;
    }
    throw std::logic_error("a copy of " + std::to_string(bytes) + " bytes leaves device memory");
  }

  struct Copy {
    const void* from;
    size_t bytes;
    size_t launches;  ///< Those that came before it.
  };

  std::map<void*, Copy> copies_;  ///< By target.
  std::vector<uint32_t> order_;
  uint64_t draws_ = 0;
  size_t launches_ = 0;
  bool is_busy_ = false;  ///< With work on the second stream.
};

}  // namespace vrimmel::checked_gpu
