// The runs of each variant, taken together. They are added one at a time and by rising seed, so
// few are ever in memory, and no sum depends on the order in which they ended.
#pragma once

#include "study/record.hpp"

namespace vrimmel {

/// A figure of one run, as a study counts it.
struct Observation : Figure {
  /// The run left people stuck, and the value is the time at which it was stopped.
  bool is_lower_bound = false;
};

/// The record's figures, and the run's length as "simulated_s".
std::vector<Observation> observations_of(const RunRecord& record, const Variant& variant);

struct FigureResults {
  std::string kind;
  std::string name;
  std::string measure;
  std::vector<std::optional<double>> values = {};  ///< One for each seed.
  bool has_lower_bounds = false;
  std::optional<Statistics> statistics = {};
  std::optional<Statistics> difference = {};  ///< Less the first variant's, seed by seed.
};

/// Like a Curve, it keeps its last value.
struct CurveResults {
  struct Sample {
    double mean = 0.0;
    double least = 0.0;
    double most = 0.0;
  };

  std::string kind;
  std::string name;
  std::string measure;
  std::vector<Sample> samples = {};
};

/// One value for each node of the grid.
struct MapResults {
  std::vector<double> mean;
  std::vector<float> most;
};

struct StuckRun {
  std::uint64_t seed = 0;
  std::uint32_t remaining = 0;
  double time = 0.0;
  std::optional<Straggler> first = {};
};

struct FailedRun {
  std::uint64_t seed = 0;
  std::string reason;
};

struct VariantResults {
  std::uint32_t runs = 0;  ///< Without those that failed.
  std::vector<FigureResults> figures;
  double interval = 0.0;
  std::vector<CurveResults> curves;
  MapGrid grid;
  MapResults peak_density;
  MapResults time_above;
  std::vector<StuckRun> stuck_runs;
  std::vector<Position> stuck_positions;  ///< As many as a picture can show.
  std::vector<FailedRun> failed_runs;

  /// Of what went wrong in its runs, though they ended.
  std::vector<std::string> warnings() const;
  /// Null if the variant has none such.
  const FigureResults* figure(std::string_view kind, std::string_view name,
                              std::string_view measure) const;
  const CurveResults* curve(std::string_view kind, std::string_view name,
                            std::string_view measure) const;
};

void add_run(VariantResults& results, const RunRecord& record, const Design& design,
             const Variant& variant);

/// Fills in the statistics and the differences, once all runs have been added.
void conclude(std::vector<VariantResults>& results);

/// The figure of kind "run" by which variants are compared first.
struct Headline {
  std::string_view measure;
  std::string_view title;
};
Headline headline_of(const std::vector<VariantResults>& results);

}  // namespace vrimmel
