// What `vrimmel bench` makes of its measurements: comparisons, tables, JSON and a plot.
#pragma once

#include "benchmark/measurement.hpp"

namespace vrimmel::benchmark {

struct Report {
  std::string workload;
  std::optional<double> density;
  std::string processor;
  Method method;
  std::vector<Measurement> measurements;   ///< By ascending agent count.
  std::vector<std::string> left_out = {};  ///< What was asked for and not run, and why.

  /// The series' labels, in order of first measurement. The first series is the baseline.
  std::vector<std::string> labels() const;
  std::vector<Measurement> series(std::string_view label) const;
  /// The baseline's measurement at the same size. Null if there is none, or this is the baseline.
  const Measurement* reference_for(const Measurement& measurement) const;
  /// The sizes at which two runs ended in different states.
  std::vector<uint32_t> disagreements() const;
};

/// The agent count from which a series stays faster than the baseline.
struct Crossing {
  enum class Kind : uint8_t { faster_throughout, crosses, slower_at_the_end, within_spread };
  Kind kind;
  double agents = 0.0;  ///< Interpolated between the two nearest sizes, on log scales.
};

/// Empty unless the series and the baseline have at least two sizes in common.
std::optional<Crossing> crossing_of(const Report& report, std::string_view label);

// report_text.cpp
std::string as_text(const Report& report);
std::string as_csv(const Report& report);
/// The workload and the method, in a line.
std::string heading_of(const Report& report);
std::string hardware_of(const Report& report, const Measurement& measurement);
/// Formats a count like 2.5k or 10M.
std::string short_count(double count);

// report_json.cpp
std::string as_json(const Report& report);
/// One flat object, on one line.
std::string as_json(const Report& report, const Measurement& measurement);

// plot.cpp
std::string as_svg(const Report& report);

}  // namespace vrimmel::benchmark
