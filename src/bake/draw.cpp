#include "bake/draw.hpp"

#include <cmath>
#include <numbers>

namespace vrimmel {
namespace {

/// From + - * / alone: the last bit of std::log differs between libraries.
double logarithm(double x) {
  int exponent = 0;
  const double mantissa = std::frexp(x, &exponent);
  const double z = (mantissa - 1.0) / (mantissa + 1.0);
  double series = 0.0;
  for (int odd = 35; odd > 0; odd -= 2) series = series * z * z + 1.0 / odd;
  return 2.0 * z * series + exponent * std::numbers::ln2;
}

/// Rejection under the curve itself: no tail is cut short, and narrow bounds cost nothing extra.
template <class Uniform01>
double draw_normal(const Normal& normal, Uniform01 uniform) {
  constexpr double kNegligible = 8.0;  // Standard deviations; a share of 1e-15 lies beyond.
  if (normal.sd == 0.0) return normal.mean;
  const double low = std::max(normal.min, normal.mean - kNegligible * normal.sd);
  const double high = std::min(normal.max, normal.mean + kNegligible * normal.sd);
  for (;;) {
    const double value = low + (high - low) * uniform();
    const double z = (value - normal.mean) / normal.sd;
    if (logarithm(1.0 - uniform()) <= -0.5 * z * z) return value;
  }
}

}  // namespace

double draw(const Distribution& distribution, uint64_t seed, Purpose purpose, uint32_t id) {
  if (const auto* value = std::get_if<double>(&distribution)) return *value;
  uint64_t draws = 0;
  const auto uniform = [&] { return unit_double(random_bits(seed, purpose, draws++, id)); };
  if (const auto* range = std::get_if<Uniform>(&distribution)) {
    return range->min + (range->max - range->min) * uniform();
  }
  return draw_normal(std::get<Normal>(distribution), uniform);
}

}  // namespace vrimmel
