#include "scenario/draw.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vrimmel {
namespace {

// These two use + - * / alone: the last bit of std::log and std::exp differs between libraries.

double logarithm(double x) {
  int exponent = 0;
  const double mantissa = std::frexp(x, &exponent);
  const double z = (mantissa - 1.0) / (mantissa + 1.0);
  double series = 0.0;
  for (int odd = 35; odd > 0; odd -= 2) series = series * z * z + 1.0 / odd;
  return 2.0 * z * series + exponent * std::numbers::ln2;
}

double power_of_e(double x) {
  x = std::clamp(x, -700.0, 700.0);
  const double twos = std::round(x / std::numbers::ln2);
  const double rest = x - twos * std::numbers::ln2;
  double series = 1.0;
  for (int term = 16; term > 0; --term) series = 1.0 + series * rest / term;
  return std::ldexp(series, static_cast<int>(twos));
}

class RandomStream {
 public:
  RandomStream(uint64_t seed, Purpose purpose, uint32_t id, uint32_t occasion)
      : seed_(seed), purpose_(purpose), id_(id), draws_(uint64_t{occasion} << 32U) {}

  double operator()(const double& value) { return value; }

  double operator()(const Uniform& range) {
    return range.min + (range.max - range.min) * uniform();
  }

  /// Rejection under the curve itself: no tail is cut short, and narrow bounds cost nothing extra.
  double operator()(const Normal& normal) {
    if (normal.sd == 0.0) return normal.mean;
    const double low = std::max(normal.min, normal.mean - kNegligible * normal.sd);
    const double high = std::min(normal.max, normal.mean + kNegligible * normal.sd);
    for (;;) {
      const double value = low + (high - low) * uniform();
      const double z = (value - normal.mean) / normal.sd;
      if (log_of_uniform() <= -0.5 * z * z) return value;
    }
  }

  double operator()(const Population& population) {
    return (*this)(population.parts[pick_by_share(population.parts, uniform())].range);
  }

  template <class Skewed>
  double operator()(const Skewed& skewed) {
    for (;;) {
      if (const double value = unbounded(skewed); value >= skewed.min && value <= skewed.max)
        return value;
    }
  }

  double unbounded(const LogNormal& log_normal) {
    return power_of_e(log_normal.mu + log_normal.sigma * standard_normal());
  }

  double unbounded(const Weibull& weibull) {
    const double exponential = std::max(-log_of_uniform(), 1e-300);
    return weibull.scale * power_of_e(logarithm(exponential) / weibull.shape);
  }

  /// Marsaglia and Tsang (2000), which needs a shape of 1 or more.
  double unbounded(const Gamma& gamma) {
    const bool is_raised = gamma.shape < 1.0;
    const double factor = is_raised ? power_of_e(log_of_uniform() / gamma.shape) : 1.0;
    const double mode = gamma.shape + (is_raised ? 1.0 : 0.0) - 1.0 / 3.0;
    for (;;) {
      const double z = standard_normal();
      const double root = 1.0 + z / std::sqrt(9.0 * mode);
      if (root <= 0.0) continue;
      const double cube = root * root * root;
      if (log_of_uniform() < 0.5 * z * z + mode * (1.0 - cube + logarithm(cube)))
        return gamma.scale * factor * mode * cube;
    }
  }

 private:
  static constexpr double kNegligible = 8.0;  // Standard deviations; a share of 1e-15 lies beyond.

  double uniform() { return unit_double(random_bits(seed_, purpose_, draws_++, id_)); }
  double log_of_uniform() { return logarithm(1.0 - uniform()); }
  double standard_normal() { return (*this)(Normal{0.0, 1.0, -kNegligible, kNegligible}); }

  uint64_t seed_;
  Purpose purpose_;
  uint32_t id_;
  uint64_t draws_;
};

}  // namespace

double draw(const Distribution& distribution, uint64_t seed, Purpose purpose, uint32_t id,
            uint32_t occasion) {
  return std::visit(RandomStream(seed, purpose, id, occasion), distribution);
}

Uniform span_of(const Distribution& distribution) {
  const auto span = []<class Kind>(const Kind& kind) -> Uniform {
    if constexpr (std::is_same_v<Kind, double>) {
      return {kind, kind};
    } else if constexpr (std::is_same_v<Kind, Population>) {
      Uniform all{INFINITY, -INFINITY};
      for (const Population::Part& part : kind.parts)
        all = {std::min(all.min, part.range.min), std::max(all.max, part.range.max)};
      return all;
    } else {
      return {kind.min, kind.max};
    }
  };
  return std::visit(span, distribution);
}

double share_within_bounds(const Distribution& distribution) {
  const auto share_of = []<class Kind>(const Kind& kind) {
    RandomStream dice(0, Purpose::workload, 0, 0);
    if constexpr (requires { dice.unbounded(kind); } && !std::is_same_v<Kind, double>) {
      constexpr int kTries = 1000;
      int within = 0;
      for (int i = 0; i < kTries; ++i) {
        const double value = dice.unbounded(kind);
        within += value >= kind.min && value <= kind.max ? 1 : 0;
      }
      return static_cast<double>(within) / kTries;
    }
    return 1.0;
  };
  return std::visit(share_of, distribution);
}

}  // namespace vrimmel
