#include "threads/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <optional>

namespace vrimmel {

struct Workers::Arena {
  explicit Arena(int threads) : arena(threads) {
    // Left alone, TBB quietly starts no more threads than there are cores.
    if (threads > tbb::info::default_concurrency()) {
      allowance.emplace(tbb::global_control::max_allowed_parallelism, threads);
    }
  }
  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
};

Workers::Workers(int threads)
    : threads_(threads > 0 ? threads : tbb::info::default_concurrency()),
      arena_(threads_ > 1 ? std::make_unique<Arena>(threads_) : nullptr) {}

Workers::~Workers() = default;

const Workers& Workers::serial() {
  static const Workers kOne(1);
  return kOne;
}

void Workers::both(const std::function<void()>& one, const std::function<void()>& other) const {
  for_ranges(2, 1, [&](size_t begin, size_t end) {
    if (begin == 0) one();
    if (end == 2) other();
  });
}

void Workers::for_ranges(size_t count, size_t grain,
                         const std::function<void(size_t, size_t)>& work) const {
  if (count == 0) return;
  if (!arena_ || count <= grain) return work(0, count);
  arena_->arena.execute([&] {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, (count + grain - 1) / grain),
                      [&](const tbb::blocked_range<size_t>& grains) {
                        work(grains.begin() * grain, std::min(grains.end() * grain, count));
                      });
  });
}

void Workers::in_order(size_t count, const std::function<void(size_t, size_t)>& work,
                       const std::function<void(size_t, size_t)>& deliver) const {
  if (!arena_) {
    for (size_t item = 0; item < count; ++item) {
      work(item, 0);
      deliver(item, 0);
    }
    return;
  }
  size_t next = 0;
  const auto issue = [&](tbb::flow_control& control) {
    if (next == count) control.stop();
    return next < count ? next++ : count;
  };
  const auto run = [&](size_t item) {
    work(item, item % slots());
    return item;
  };
  const auto hand_over = [&](size_t item) { deliver(item, item % slots()); };
  arena_->arena.execute([&] {
    tbb::parallel_pipeline(
        slots(), tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, issue) &
                     tbb::make_filter<size_t, size_t>(tbb::filter_mode::parallel, run) &
                     tbb::make_filter<size_t, void>(tbb::filter_mode::serial_in_order, hand_over));
  });
}

}  // namespace vrimmel
