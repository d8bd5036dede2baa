// RAII and error handling for the HDF5 C API, and the layout shared by the reader and writer.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

namespace vrimmel::hdf5 {

inline constexpr const char* kRows = "trajectory";
inline constexpr const char* kPlan = "wkt_geometry";
/// For each frame, the number of rows up to its end.
inline constexpr const char* kFrameEnds = "vrimmel_frame_ends";
inline constexpr hsize_t kRowsPerChunk = hsize_t{1} << 14U;

struct Row {
  std::int64_t id;
  std::int64_t frame;
  double x;
  double y;
};

/// The row of a run that has levels.
struct LevelRow {
  Row row;
  double z;
  std::int64_t floor;
};

class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

/// Turns the library's failures into exceptions.
class Calls {
 public:
  /// `fail` is given the library's reason, and throws.
  explicit Calls(std::function<void(const std::string&)> fail);

  template <class Status>
  Status check(Status status) const {
    if (status < 0) fail_(last_reason());
    return status;
  }
  Handle own(hid_t id) const { return Handle(check(id)); }

  Handle row_type(bool has_levels) const;
  /// The compound type of a WalkRow.
  Handle walk_type() const;
  /// A variable-length UTF-8 string, which is the only string type that PedPy accepts.
  Handle text_type() const;
  Handle space_of(hsize_t count) const;
  /// The dataspace of a one-dimensional dataset, with a range selected.
  Handle range_in(hid_t dataset, hsize_t first, hsize_t count) const;

 private:
  static std::string last_reason();

  std::function<void(const std::string&)> fail_;
};

}  // namespace vrimmel::hdf5
