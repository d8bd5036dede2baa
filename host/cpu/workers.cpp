#include "cpu/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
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

}  // namespace vrimmel
