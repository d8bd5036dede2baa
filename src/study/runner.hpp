#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "study/design.hpp"
#include "study/run_pool.hpp"

namespace vrimmel {

struct RunResult {
  std::size_t run = 0;
  bool has_failed = false;  ///< It could not start with its seed.
  std::string bytes = {};   ///< Its encoded record, or why it failed.
};

/// Executes runs in this process, each on its own thread. The destructor cancels them.
class Runner {
 public:
  /// On a GPU, up to `runs_at_once` runs are stepped together.
  Runner(const Design& design, const Hardware& hardware, int runs_at_once);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() { is_cancelled_ = true; }

  void start(std::size_t run, int threads);
  /// Waits for a run to finish. Rethrows any exception from it other than InputError.
  std::optional<RunResult> wait(std::chrono::milliseconds longest);

 private:
  struct Ending {
    RunResult result;
    std::exception_ptr error = {};
  };

  Simulation simulate(std::size_t run, int threads);
  void perform(std::size_t run, int threads);

  const Design& design_;
  Hardware hardware_;
  std::atomic<bool> is_cancelled_ = false;
  std::optional<RunPool> pool_;
  std::mutex mutex_;
  std::condition_variable has_ending_;
  std::deque<Ending> endings_;
  std::map<std::size_t, std::jthread> threads_;  ///< Last, so they are joined first.
};

}  // namespace vrimmel
