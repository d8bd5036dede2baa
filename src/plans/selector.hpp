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

/// The lowest and the highest level, inclusive.
using LevelRange = std::pair<double, double>;

/// Parses OpenStreetMap's level tags, such as "0;1" or "-1-3". Untagged features are on level 0.
std::vector<LevelRange> levels_of(const Feature& feature);

}  // namespace vrimmel::plans
