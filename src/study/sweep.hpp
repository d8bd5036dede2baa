#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vrimmel {

struct SweepValue {
  std::string written;  ///< As it would follow `--set KEY=`.
  std::string shown;    ///< For display: `written`, with a string's quotes removed.
  bool is_number = false;
};

struct Sweep {
  std::string key;
  std::vector<SweepValue> values;
};

/// Reads KEY=[A, B, C], where each value is TOML or a bare word. Throws InputError.
Sweep parse_sweep(std::string_view text);

}  // namespace vrimmel
