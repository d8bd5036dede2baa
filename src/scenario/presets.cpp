#include <array>

#include "scenario/limits.hpp"
#include "vrimmel/distribution.hpp"

namespace vrimmel {
namespace {

struct Kind {
  std::string_view name;
  Population::Part part;
};

/// The shares are those of an age that is normal (mean 50, sd 20) between 10 and 85.
constexpr std::array<Kind, 4> kRimea{{{"rimea-under-30", {0.145, {0.58, 1.61}}},
                                      {"rimea-30-50", {0.364, {1.41, 1.54}}},
                                      {"rimea-over-50", {0.491, {0.68, 1.41}}},
                                      {"rimea-impaired", {0.0, {0.46, 0.76}}}}};

constexpr std::array<Kind, 10> kImo{{{"imo-women-under-30", {0.07, {0.93, 1.55}}},
                                     {"imo-women-30-50", {0.07, {0.71, 1.19}}},
                                     {"imo-women-over-50", {0.16, {0.56, 0.94}}},
                                     {"imo-women-impaired-1", {0.10, {0.43, 0.71}}},
                                     {"imo-women-impaired-2", {0.10, {0.37, 0.61}}},
                                     {"imo-men-under-30", {0.07, {1.11, 1.85}}},
                                     {"imo-men-30-50", {0.07, {0.97, 1.62}}},
                                     {"imo-men-over-50", {0.16, {0.84, 1.40}}},
                                     {"imo-men-impaired-1", {0.10, {0.64, 1.06}}},
                                     {"imo-men-impaired-2", {0.10, {0.55, 0.91}}}}};

template <class Kinds>
void add_population(std::string_view name, const Kinds& kinds, std::vector<Preset>& presets) {
  Population all;
  for (const Kind& kind : kinds) all.parts.push_back(kind.part);
  presets.push_back({name, all});
  for (const Kind& kind : kinds) presets.push_back({kind.name, kind.part.range});
}

}  // namespace

const std::vector<Preset>& speed_presets() {
  static const std::vector<Preset> kPresets = [] {
    std::vector<Preset> presets{{"weidmann", Normal{1.34, 0.26, 0.5, 2.2}}};
    add_population("rimea", kRimea, presets);
    add_population("imo-passengers", kImo, presets);
    return presets;
  }();
  return kPresets;
}

const std::vector<Preset>& pre_movement_presets() {
  static const std::vector<Preset> kPresets{
      {"jupedsim-gamma", Gamma{1.291, 103.901, 0.0, kTimeRange.most}},
      {"jupedsim-lognormal", LogNormal{4.586, 0.967, 0.0, kTimeRange.most}},
      {"jupedsim-weibull", Weibull{1.195, 139.285, 0.0, kTimeRange.most}}};
  return kPresets;
}

}  // namespace vrimmel
