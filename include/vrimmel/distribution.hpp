// Distributions of per-agent values. A draw outside [min, max] is repeated.
#pragma once

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace vrimmel {

struct Uniform {
  double min = 0.0;
  double max = 0.0;
};

struct Normal {
  double mean = 0.0;
  double sd = 0.0;
  double min = 0.0;
  double max = 0.0;
};

/// `mu` and `sigma` are the mean and the standard deviation of the natural logarithm.
struct LogNormal {
  double mu = 0.0;
  double sigma = 0.0;
  double min = 0.0;
  double max = 0.0;
};

struct Gamma {
  double shape = 0.0;
  double scale = 0.0;
  double min = 0.0;
  double max = 0.0;
};

struct Weibull {
  double shape = 0.0;
  double scale = 0.0;
  double min = 0.0;
  double max = 0.0;
};

/// A mixture of uniform ranges, one per kind of person. Shares need not add up to 1.
struct Population {
  struct Part {
    double share = 0.0;
    Uniform range;
  };
  std::vector<Part> parts;
};

/// One value for everybody, or a draw for each person.
using Distribution = std::variant<double, Uniform, Normal, LogNormal, Gamma, Weibull, Population>;

struct Preset {
  std::string_view name;
  Distribution distribution;
};

/// docs/people.md lists them, with their sources.
const std::vector<Preset>& speed_presets();
const std::vector<Preset>& pre_movement_presets();

}  // namespace vrimmel
