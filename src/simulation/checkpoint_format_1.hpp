// The migration of checkpoints from format 1, which holds whole records as they lay in memory.
#pragma once

#include <optional>
#include <string_view>

namespace vrimmel {

struct Format1Field {
  const char* part;
  std::size_t offset;
  std::size_t record_size;
};

/// Where format 1 keeps a field of an array, if it has it. Both are named as in the present format,
/// and a plain value has an empty field name.
std::optional<Format1Field> field_in_format_1(std::string_view array, std::string_view field);

}  // namespace vrimmel
