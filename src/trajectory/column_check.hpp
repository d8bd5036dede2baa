#pragma once

#include <array>
#include <vector>

#include "trajectory/text_row.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel {

/// Tests the first rows of a recording without headings for whether they are id, frame, x and y.
class ColumnCheck {
 public:
  bool wants_rows() const { return rows_.size() < kMostRows; }
  void add(const TextRow& row);

  /// Throws InputError if nobody could walk such tracks, and names an order that would do.
  void require_possible_tracks(double frames_per_second, double units_per_metre,
                               const Location& file) const;

 private:
  static constexpr size_t kMostRows = 20'000;
  using Row = std::array<double, 5>;

  struct Order {
    size_t id;
    size_t frame;
    size_t y;
  };

  /// The share of the rows that continue a track at a speed below `limit`, in units per frame.
  double share_of_possible_steps(const Order& order, double limit) const;

  std::vector<Row> rows_;
};

}  // namespace vrimmel
