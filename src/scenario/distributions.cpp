#include "scenario/distributions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scenario/draw.hpp"
#include "scenario/messages.hpp"
#include "scenario/toml_section.hpp"

namespace vrimmel {
namespace {

using Fault = std::optional<std::string>;

constexpr Range kShapeRange{0.01, 1e4, ""};

template <class Bounded>
Bounded with_bounds(const Entry& entry, Bounded distribution) {
  entry.read("min", distribution.min);
  entry.read("max", distribution.max);
  return distribution;
}

Uniform read_range(const Entry& entry) {
  return {entry.require("min", "the least value").number(),
          entry.require("max", "the greatest value").number()};
}

Normal read_normal(const Entry& entry, const Range& range) {
  entry.expect_keys({"distribution", "mean", "sd", "min", "max"});
  Normal normal{entry.require("mean", "the mean").number(),
                entry.require("sd", "the standard deviation").number()};
  normal.min = std::max({normal.mean - 3.0 * normal.sd, 0.1 * normal.mean, range.least});
  normal.max = std::min(normal.mean + 3.0 * normal.sd, range.most);
  return with_bounds(entry, normal);
}

template <class Shaped>
Shaped read_shaped(const Entry& entry, const Range& range) {
  entry.expect_keys({"distribution", "shape", "scale", "min", "max"});
  return with_bounds(
      entry, Shaped{entry.require("shape", "shape = 1.3").number(),
                    entry.require("scale", "scale = 100").number(), range.least, range.most});
}

Population read_mixture(const Entry& entry) {
  entry.expect_keys({"distribution", "parts"});
  Population population;
  constexpr std::string_view kExample = "parts = [{ share = 1, min = 0.9, max = 1.5 }]";
  for (const Entry& part : entry.require("parts", kExample).list("a list")) {
    part.expect_keys({"share", "min", "max"});
    population.parts.push_back({part.require("share", "share = 0.5").number(), read_range(part)});
  }
  return population;
}

struct FaultFinder {
  const std::string& name;
  const Range& range;

  Fault operator()(double value) const { return range_fault(name, value, range); }

  Fault operator()(const Uniform& uniform) const {
    if (Fault fault = range_fault(name + ".min", uniform.min, range)) return fault;
    if (Fault fault = range_fault(name + ".max", uniform.max, range)) return fault;
    if (uniform.min <= uniform.max) return std::nullopt;
    return fmt::format("{} has min = {} above max = {}. Exchange them", name, uniform.min,
                       uniform.max);
  }

  Fault operator()(const Normal& normal) const {
    if (Fault fault = range_fault(name + ".mean", normal.mean, range)) return fault;
    if (Fault fault = range_fault(name + ".sd", normal.sd, {0.0, range.most, range.unit}))
      return fault;
    if (Fault fault = (*this)(Uniform{normal.min, normal.max})) return fault;
    if (normal.mean >= normal.min && normal.mean <= normal.max) return std::nullopt;
    return fmt::format("{} has mean = {} outside min = {} and max = {}. Widen them", name,
                       normal.mean, normal.min, normal.max);
  }

  Fault operator()(const LogNormal& log_normal) const {
    if (!(std::abs(log_normal.mu) <= 20.0)) {
      return fmt::format("{}.mu = {} is out of range. Give the logarithm of the median, -20 to 20",
                         name, log_normal.mu);
    }
    if (Fault fault = range_fault(name + ".sigma", log_normal.sigma, {0.0, 10.0, ""})) return fault;
    return bounds_fault(log_normal);
  }

  template <class Shaped>
  Fault operator()(const Shaped& shaped) const {
    if (Fault fault = range_fault(name + ".shape", shaped.shape, kShapeRange)) return fault;
    if (Fault fault = range_fault(name + ".scale", shaped.scale, {1e-6, range.most, range.unit}))
      return fault;
    return bounds_fault(shaped);
  }

  Fault operator()(const Population& population) const {
    for (const Population::Part& part : population.parts) {
      if (Fault fault = range_fault(name + ".share", part.share, kShareRange)) return fault;
      if (Fault fault = (*this)(part.range)) return fault;
    }
    if (std::ranges::any_of(population.parts, [](const auto& part) { return part.share > 0.0; }))
      return std::nullopt;
    return name + " has no part with a share. Add one";
  }

  template <class Skewed>
  Fault bounds_fault(const Skewed& skewed) const {
    constexpr double kLeastShare = 0.01;
    if (Fault fault = (*this)(Uniform{skewed.min, skewed.max})) return fault;
    if (share_within_bounds(skewed) >= kLeastShare) return std::nullopt;
    return fmt::format(
        "{} has almost none of its values between {} and {}. Correct its parameters, or widen min "
        "and max",
        name, skewed.min, skewed.max);
  }
};

}  // namespace

Distribution read_distribution(const Entry& entry, const Range& range,
                               std::span<const Preset> presets) {
  const auto looks_like_a_name = [](const std::string& text) {
    return !text.empty() && std::isalpha(static_cast<unsigned char>(text.front())) != 0;
  };
  if (entry.is_text() && !presets.empty() && looks_like_a_name(entry.text())) {
    std::vector<std::string_view> names;
    for (const Preset& preset : presets) names.push_back(preset.name);
    const auto found = std::ranges::find(presets, entry.text(), &Preset::name);
    if (found != presets.end()) return found->distribution;
    throw entry.is_not("a finite number or a preset. " + suggestion(entry.text(), names));
  }
  if (!entry.is_table()) return entry.number();
  constexpr std::array<std::string_view, 6> kKinds{"normal", "uniform", "lognormal",
                                                   "gamma",  "weibull", "mixture"};
  const std::string_view kind =
      kKinds[entry.require("distribution", "distribution = \"normal\"").choice(kKinds)];
  if (kind == "normal") return read_normal(entry, range);
  if (kind == "gamma") return read_shaped<Gamma>(entry, range);
  if (kind == "weibull") return read_shaped<Weibull>(entry, range);
  if (kind == "mixture") return read_mixture(entry);
  if (kind == "uniform") {
    entry.expect_keys({"distribution", "min", "max"});
    return read_range(entry);
  }
  entry.expect_keys({"distribution", "mu", "sigma", "min", "max"});
  return with_bounds(
      entry, LogNormal{entry.require("mu", "the mean of the logarithm").number(),
                       entry.require("sigma", "the standard deviation of the logarithm").number(),
                       range.least, range.most});
}

Fault distribution_fault(const std::string& name, const Distribution& distribution,
                         const Range& range) {
  return std::visit(FaultFinder{name, range}, distribution);
}

}  // namespace vrimmel
