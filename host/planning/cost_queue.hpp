// The open list of Dijkstra's algorithm for integer costs, as a ring of buckets.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

namespace vrimmel {

/// No cost may be pushed that is lower than the last one popped.
class CostQueue {
 public:
  /// A cost in the upper half, and a node in the lower.
  using Entry = uint64_t;
  static constexpr uint32_t kBucketWidth = 32;

  /// Unless `is_sorted`, the entries of one bucket come in any order. That is faster
  /// and leads to the same costs, but may choose another of two ways that cost the same.
  explicit CostQueue(bool is_sorted) : is_sorted_(is_sorted) {}

  bool empty() const { return ready_.empty() && in_ring_ == 0 && beyond_ring_.empty(); }

  void push(uint32_t cost, uint32_t node) {
    const Entry entry = Entry{cost} << 32U | node;
    const uint32_t bucket = cost / kBucketWidth;
    if (bucket <= current_) {
      ready_.push_back(entry);
      if (is_sorted_) std::ranges::push_heap(ready_, std::greater{});
    } else if (bucket - current_ < kBuckets) {
      uint32_t& last = last_of_[bucket % kBuckets];
      last = store({entry, last});
      ++in_ring_;
    } else {
      beyond_ring_.push(entry);
    }
  }

  /// The entries of the current bucket that have not been popped.
  const std::vector<Entry>& ready() const { return ready_; }

  /// ready() must not be empty.
  Entry pop() {
    if (is_sorted_) std::ranges::pop_heap(ready_, std::greater{});
    const Entry entry = ready_.back();
    ready_.pop_back();
    return entry;
  }

  /// Makes sure that entries are ready. Returns false if the next bucket begins above `limit`, or
  /// if there is none. In that case any cost may be pushed again.
  bool advance(uint32_t limit) {
    while (ready_.empty()) {
      if (empty()) {
        current_ = 0;
        return false;
      }
      const uint32_t next = in_ring_ > 0 ? current_ + 1 : bucket_of(beyond_ring_.top());
      if (next > limit / kBucketWidth) return false;
      current_ = next;
      take_current();
    }
    return true;
  }

 private:
  static constexpr uint32_t kBuckets = 1024;
  static constexpr uint32_t kNoLink = ~0U;

  struct Link {
    Entry entry;
    uint32_t previous;
  };

  static uint32_t bucket_of(Entry entry) { return (entry >> 32U) / kBucketWidth; }

  uint32_t store(Link link) {
    if (free_.empty()) {
      links_.push_back(link);
      return static_cast<uint32_t>(links_.size() - 1);
    }
    const uint32_t index = free_.back();
    free_.pop_back();
    links_[index] = link;
    return index;
  }

  void take_current() {
    for (uint32_t& last = last_of_[current_ % kBuckets]; last != kNoLink; --in_ring_) {
      ready_.push_back(links_[last].entry);
      free_.push_back(last);
      last = links_[last].previous;
    }
    for (; !beyond_ring_.empty() && bucket_of(beyond_ring_.top()) == current_; beyond_ring_.pop())
      ready_.push_back(beyond_ring_.top());
    if (is_sorted_) std::ranges::make_heap(ready_, std::greater{});
  }

  bool is_sorted_;
  uint32_t current_ = 0;
  size_t in_ring_ = 0;
  std::vector<Entry> ready_;
  std::vector<uint32_t> last_of_ = std::vector<uint32_t>(kBuckets, kNoLink);
  std::vector<Link> links_;
  std::vector<uint32_t> free_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> beyond_ring_;
};

}  // namespace vrimmel
