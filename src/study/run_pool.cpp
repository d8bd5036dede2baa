#include "study/run_pool.hpp"

namespace vrimmel {

RunPool::RunPool(const Hardware& chosen, size_t runs, const std::atomic<bool>& is_cancelled)
    : lockstep_({chosen, "it was asked for"}, runs),
      is_cancelled_(is_cancelled),
      driver_([this](const std::stop_token& stop) { drive(stop); }) {}

void RunPool::run_to_end(Simulation& simulation) {
  std::unique_lock lock(mutex_);
  joining_.push_back(&simulation);
  has_joined_.notify_one();
  has_ended_.wait(lock, [&] { return error_ || ended_.contains(&simulation); });
  if (ended_.erase(&simulation) == 0) std::rethrow_exception(error_);
}

void RunPool::drive(const std::stop_token& stop) {
  std::vector<Simulation*> running;
  std::unique_lock lock(mutex_);
  while (has_joined_.wait(lock, stop, [&] { return !running.empty() || !joining_.empty(); })) {
    running.insert(running.end(), joining_.begin(), joining_.end());
    joining_.clear();
    lock.unlock();
    std::vector<Simulation*> ended;
    std::exception_ptr error;
    try {
      if (is_cancelled_) throw std::runtime_error("the run was cancelled");
      ended = lockstep_.advance(running);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    ended_.insert(ended.begin(), ended.end());
    error_ = error;
    if (error || !ended.empty()) has_ended_.notify_all();
    if (error) return;
  }
}

}  // namespace vrimmel
