#pragma once

#include "bindings/conversion.hpp"
#include "vrimmel/survey.hpp"

namespace vrimmel::python {

inline auto figure_rows(const Survey& survey) {
  std::vector<std::tuple<std::string, std::string, std::string, std::optional<double>>> rows;
  for (const Figure& figure : figures_of(survey))
    rows.emplace_back(figure.kind, figure.name, figure.measure, figure.value);
  return rows;
}

}  // namespace vrimmel::python
