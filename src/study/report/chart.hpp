#pragma once

#include "study/report/html.hpp"
#include "study/results.hpp"

namespace vrimmel::report {

/// A chart of one curve, with each variant's mean and a band from its minimum to its maximum.
struct CurveChart {
  std::string title_html;
  std::string_view kind;
  std::string name;
  std::string_view measure;
  std::string_view x_title;
  std::string_view y_title;
  bool shows_whole_run = true;           ///< Or only until the curves stop changing.
  std::optional<double> threshold = {};  ///< Set for densities; other curves are counts.
};

/// A grid of figures. Many variants are spread over several charts with the same axes.
std::string curve_charts(const std::vector<CurveChart>& charts,
                         const std::vector<VariantResults>& results);

/// A row for each variant, with a dot for each run, the mean and its interval.
std::string spread_chart(const std::vector<VariantResults>& results, const Headline& headline);

}  // namespace vrimmel::report
