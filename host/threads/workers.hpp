#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace vrimmel {

/// A fixed number of threads, the caller's included.
class Workers {
 public:
  /// 0 means one per core.
  explicit Workers(int threads);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// The calling thread alone.
  static const Workers& serial();

  int threads() const { return threads_; }

  /// Calls `work(begin, end)` on ranges that cover [0, count) and begin at multiples of `grain`.
  void for_ranges(size_t count, size_t grain,
                  const std::function<void(size_t, size_t)>& work) const;

  /// Calls the two, at the same time if there are threads for that.
  void both(const std::function<void()>& one, const std::function<void()>& other) const;

  /// Calls `work(item, slot)` for many items at once, and after it `deliver(item, slot)` for one at
  /// a time, in order. No two items in progress have the same slot.
  void in_order(size_t count, const std::function<void(size_t, size_t)>& work,
                const std::function<void(size_t, size_t)>& deliver) const;
  size_t slots() const { return 4 * static_cast<size_t>(threads_); }

 private:
  struct Arena;
  int threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace vrimmel
