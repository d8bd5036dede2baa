#pragma once

#include "plans/features.hpp"

namespace vrimmel::plans {

/// Matches features. In a drawing it is a layer's name or role. On a map it is tests joined by "
/// and ": KEY, KEY=A,B or KEY!=A,B. Matching ignores case, and * is a wildcard.
class Selector {
 public:
  Selector(std::string_view text, bool is_for_map);

  bool matches(const Feature& feature) const;

 private:
  struct Test {
    std::string key;
    std::vector<std::string> values;
    bool is_negated;

    bool passes(const Feature& feature) const;
  };

  std::string name_;
  std::vector<Test> tests_;
};

/// The features that match any of the selectors.
Chosen matching(const Chosen& among, std::span<const std::string> selectors, bool is_for_map);

std::map<double, size_t> count_by_level(const Chosen& features);
/// The features' levels, with the nearest to the ground first.
std::vector<double> levels_from_the_ground(const Chosen& features);

/// The lowest and the highest level, inclusive.
using LevelRange = std::pair<double, double>;

/// Parses OpenStreetMap's level tags, such as "0;1" or "-1-3". Untagged features are on level 0.
std::vector<LevelRange> levels_of(const Feature& feature);

}  // namespace vrimmel::plans
