#include "trajectory/hdf5.hpp"

#include <cstddef>

#include "files/text_file.hpp"

#include "trajectory/walk_rows.hpp"

namespace vrimmel::hdf5 {

Calls::Calls(std::function<void(const std::string&)> fail) : fail_(std::move(fail)) {
  // After a failed write, the library's own clean-up at exit would crash on the open file.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

std::string Calls::last_reason() {
  std::string reason = "no reason given";
  const auto take_innermost = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
    if (error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return herr_t{1};
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &reason);
  // Extract the operating system's message from HDF5's long list of sizes and addresses.
  constexpr std::string_view kSystem = "error message = '";
  if (const size_t at = reason.find(kSystem); at != std::string::npos) {
    reason.erase(0, at + kSystem.size());
    return reason.substr(0, reason.find('\''));
  }
  return excerpt(reason.substr(0, reason.find(':')));
}

Handle Calls::row_type(bool has_levels) const {
  Handle type = own(H5Tcreate(H5T_COMPOUND, has_levels ? sizeof(LevelRow) : sizeof(Row)));
  check(H5Tinsert(type, "id", offsetof(Row, id), H5T_NATIVE_INT64));
  check(H5Tinsert(type, "frame", offsetof(Row, frame), H5T_NATIVE_INT64));
  check(H5Tinsert(type, "x", offsetof(Row, x), H5T_NATIVE_DOUBLE));
  check(H5Tinsert(type, "y", offsetof(Row, y), H5T_NATIVE_DOUBLE));
  if (!has_levels) return type;
  check(H5Tinsert(type, "z", offsetof(LevelRow, z), H5T_NATIVE_DOUBLE));
  check(H5Tinsert(type, "floor", offsetof(LevelRow, floor), H5T_NATIVE_INT64));
  return type;
}

Handle Calls::walk_type() const {
  Handle type = own(H5Tcreate(H5T_COMPOUND, sizeof(WalkRow)));
  for (size_t i = 0; i < kWalkColumns.size(); ++i)
    check(H5Tinsert(type, kWalkColumns[i], i * sizeof(std::int64_t), H5T_NATIVE_INT64));
  return type;
}

Handle Calls::text_type() const {
  Handle type = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, H5T_VARIABLE));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

Handle Calls::space_of(hsize_t count) const {
  return own(H5Screate_simple(1, &count, nullptr));
}

Handle Calls::range_in(hid_t dataset, hsize_t first, hsize_t count) const {
  Handle space = own(H5Dget_space(dataset));
  check(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
  return space;
}

}  // namespace vrimmel::hdf5
