#include "trajectory/spool.hpp"

#include <algorithm>
#include <tuple>

#include "trajectory/formats.hpp"

namespace vrimmel {

void Spool::add(const Record& record) {
  if (held_.size() == batch_size_) write_batch();
  held_.push_back(record);
  first_frame_ = std::min(first_frame_, record.frame);
  last_frame_ = std::max(last_frame_, record.frame);
}

void Spool::close() {
  if (scratch_) {
    write_batch();
  } else {
    sort_held();
  }
}

void Spool::sort_held() {
  const auto key = [](const Record& record) { return std::tuple(record.frame, record.id); };
  if (!std::ranges::is_sorted(held_, {}, key)) std::ranges::sort(held_, {}, key);
  const auto twice = std::ranges::adjacent_find(held_, {}, key);
  if (twice != held_.end()) throw twice_in_frame(file_, *twice);
}

void Spool::write_batch() {
  sort_held();
  if (!scratch_) scratch_ = std::make_unique<ScratchFile>();
  const std::uint64_t begin = scratch_->size() / sizeof(Record);
  batches_.push_back({begin, begin + held_.size(), held_.front().frame, held_.back().frame});
  scratch_->append(std::as_bytes(std::span(held_)));
  held_.clear();
}

std::uint32_t Spool::frame_at(std::uint64_t index) const {
  Record record{};
  scratch_->read(index * sizeof(Record), std::as_writable_bytes(std::span(&record, 1)));
  return record.frame;
}

std::uint64_t Spool::lower_bound(const Batch& batch, std::uint64_t frame) const {
  if (frame <= batch.first_frame) return batch.begin;
  if (frame > batch.last_frame) return batch.end;
  std::uint64_t low = batch.begin;
  for (std::uint64_t high = batch.end; low < high;) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (frame_at(middle) < frame) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::span<const Record> Spool::frame_from(std::uint64_t frame) {
  if (!scratch_) {
    const auto first = std::ranges::lower_bound(held_, frame, {}, &Record::frame);
    if (first == held_.end()) return {};
    return {first, std::ranges::upper_bound(held_, first->frame, {}, &Record::frame)};
  }

  std::uint64_t found = UINT64_MAX;
  for (const Batch& batch : batches_) {
    if (frame > batch.last_frame || batch.first_frame >= found || found == frame) continue;
    found = std::min<std::uint64_t>(found, frame_at(lower_bound(batch, frame)));
  }
  held_.clear();
  if (found == UINT64_MAX) return {};
  for (const Batch& batch : batches_) {
    const std::uint64_t begin = lower_bound(batch, found);
    const size_t count = lower_bound(batch, found + 1) - begin;
    held_.resize(held_.size() + count);
    scratch_->read(begin * sizeof(Record), std::as_writable_bytes(std::span(held_).last(count)));
  }
  sort_held();
  return held_;
}

}  // namespace vrimmel
