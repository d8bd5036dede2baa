// An emulated GPU that exposes as many faults as the host can. Threads run in a shuffled order,
// surplus ones included; fresh memory holds poison; every index and copy is checked; and under
// AddressSanitizer its memory can be touched only inside a launch or a copy.
#pragma once

#include <sanitizer/asan_interface.h>
#include <thrust/execution_policy.h>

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
#include <vector>

#include "core/random.hpp"
#include "cuda/gpu_backend.hpp"
#include "state/world.hpp"

namespace vrimmel::checked_gpu {

class Device {
  struct Release {
    void operator()(void* block) const {
      const Access access;
      blocks().erase(static_cast<const char*>(block));
      ::operator delete(block, kAlignment);
    }
  };

 public:
  using Memory = std::unique_ptr<void, Release>;
  using PinnedMemory = Memory;
  using Event = std::chrono::steady_clock::time_point;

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
    if (copy_) throw std::logic_error("a copy began before the last one was finished");
    std::memset(pinned, 0xff, bytes);
    copy_ = {pinned, from, bytes};
  }
  void finish_copy_to_host() {
    if (copy_) copy_to_host(copy_->to, copy_->from, copy_->bytes);
    copy_.reset();
  }

  static void copy_to_device(void* to, const void* from, size_t bytes) {
    const Access access;
    ++calls().waits;
    require_on_device(to, bytes);
    std::memcpy(to, from, bytes);
  }
  static void copy_to_host(void* to, const void* from, size_t bytes) {
    const Access access;
    ++calls().waits;
    require_on_device(from, bytes);
    std::memcpy(to, from, bytes);
  }
  static void zero(void* block, size_t bytes) {
    const Access access;
    ++calls().launches;
    require_on_device(block, bytes);
    std::memset(block, 0, bytes);
  }

  template <class Kernel>
  void launch(uint32_t blocks, uint32_t threads, const World& world) {
    order_.resize(size_t{blocks} * threads);
    std::iota(order_.begin(), order_.end(), 0U);
    for (size_t i = order_.size(); i > 1; --i) {
      std::swap(order_[i - 1], order_[scrambled(++draws_) % i]);
    }
    const Access access;
    ++calls().launches;
    for (const uint32_t thread : order_) Kernel::run(world, thread);
  }

  template <class Scratch, class Algorithm>
  static void with_thrust(Scratch& /*scratch*/, Algorithm algorithm) {
    const Access access;
    ++calls().launches;
    algorithm(thrust::device);
  }

  static Event record() { return std::chrono::steady_clock::now(); }
  static double seconds_between(Event start, Event end) {
    return std::chrono::duration<double>(end - start).count();
  }

 private:
  static constexpr std::align_val_t kAlignment{256};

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
    void* to;
    const void* from;
    size_t bytes;
  };

  std::optional<Copy> copy_;
  std::vector<uint32_t> order_;
  uint64_t draws_ = 0;
};

}  // namespace vrimmel::checked_gpu
