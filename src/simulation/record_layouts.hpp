// The fields of the records that a checkpoint stores. A field that a file lacks is zero, so a new
// one needs only its line here, and zero must mean for it what runs did before it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vrimmel {

struct RecordField {
  std::string name;  ///< Empty if the record is a plain value.
  std::size_t offset;
  std::size_t size;
};

struct RecordLayout {
  std::string part;  ///< As the file names the array of these records.
  std::size_t size;
  std::vector<RecordField> fields;
};

/// Throws std::logic_error for a part that has none.
const RecordLayout& layout_of(std::string_view part);
/// Of every part, in the present format.
std::span<const RecordLayout> record_layouts();
/// How the parts of format 1 lay in memory. These never change.
std::span<const RecordLayout> layouts_of_format_1();

}  // namespace vrimmel
