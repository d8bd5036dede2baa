// The open list of every search, with the limits that trade exactness for speed.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace vrimmel {

inline constexpr double kNoWay = std::numeric_limits<double>::infinity();

/// Limits on a search. The defaults keep it exact.
struct Effort {
  double weight = 1.0;        ///< The heuristic's weight. Above 1 this is weighted A*.
  uint32_t most_open = ~0U;   ///< Beyond this many open nodes, the worst are forgotten.
  double most_cost = kNoWay;  ///< No path is followed that must cost more.

  bool is_full() const { return weight <= 1.0 && most_open == ~0U && most_cost == kNoWay; }
};

/// A priority queue by cost plus heuristic. Ties go to the node nearest the goal and then to the
/// lowest index, so that no result depends on the order of insertion.
class Frontier {
 public:
  void reset(const Effort& effort) {
    effort_ = effort;
    heap_.clear();
    least_forgotten_ = kNoWay;
    was_cut_off_ = false;
  }

  bool empty() const { return heap_.empty(); }

  /// `cost` and `to_go` must not be negative.
  void push(uint32_t node, double cost, double to_go) {
    if (cost + to_go > effort_.most_cost) {
      was_cut_off_ = true;
      return;
    }
    // The bits of numbers that are not negative sort as the numbers do.
    const Key key = Key{std::bit_cast<uint64_t>(cost + effort_.weight * to_go)} << 64U |
                    uint64_t{std::bit_cast<uint32_t>(static_cast<float>(to_go))} << 32U | node;
    heap_.emplace_back();
    rise(heap_.size() - 1, key);
    if (heap_.size() > effort_.most_open) forget_worst();
  }

  uint32_t pop() {
    const auto node = static_cast<uint32_t>(heap_.front());
    const Key last = heap_.back();
    heap_.pop_back();
    if (heap_.empty()) return node;
    // The last entry most likely belongs near the bottom, so the hole sinks all the way first.
    size_t hole = 0;
    for (size_t child = 1; child < heap_.size(); child = 2 * hole + 1) {
      if (child + 1 < heap_.size()) child += heap_[child + 1] < heap_[child] ? 1 : 0;
      heap_[hole] = heap_[child];
      hole = child;
    }
    rise(hole, last);
    return node;
  }

  bool was_cut_off() const { return was_cut_off_; }
  bool has_forgotten() const { return least_forgotten_ < kNoWay; }
  /// Whether a path of this cost is proven optimal, given an admissible heuristic.
  bool proves_optimal(double cost) const {
    return effort_.weight <= 1.0 && cost <= least_forgotten_;
  }

 private:
  __extension__ using Key = unsigned __int128;

  void rise(size_t hole, Key key) {
    for (; hole > 0 && key < heap_[(hole - 1) / 2]; hole = (hole - 1) / 2) {
      heap_[hole] = heap_[(hole - 1) / 2];
    }
    heap_[hole] = key;
  }

  /// Drops the worst eighth at once, which amortises the sort. A sorted list is a valid heap.
  void forget_worst() {
    const size_t kept = effort_.most_open - effort_.most_open / 8;
    std::ranges::sort(heap_);
    least_forgotten_ = std::min(least_forgotten_,
                                std::bit_cast<double>(static_cast<uint64_t>(heap_[kept] >> 64U)));
    heap_.resize(kept);
  }

  Effort effort_;
  std::vector<Key> heap_;
  double least_forgotten_ = kNoWay;
  bool was_cut_off_ = false;
};

}  // namespace vrimmel
