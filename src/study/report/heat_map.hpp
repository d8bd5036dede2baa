#pragma once

#include "study/report/plan_picture.hpp"
#include "study/results.hpp"

namespace vrimmel::report {

/// Colour bands from zero upwards, shared by all maps of one quantity.
class ColourScale {
 public:
  explicit ColourScale(double highest);

  /// As 0xRRGGBB. Zero has the colour of the floor.
  std::uint32_t colour_of(double value) const;
  std::string legend(std::string_view unit, std::optional<double> threshold) const;

 private:
  std::uint32_t colour_of_band(int band) const;

  Axis bands_;
};

void add_heat(PlanPicture& picture, const MapGrid& grid, const std::vector<double>& values,
              const ColourScale& scale);

/// The nodes of the highest few peaks that lie some metres apart, the highest first.
std::vector<std::size_t> worst_nodes(const MapGrid& grid, const std::vector<double>& values);

}  // namespace vrimmel::report
