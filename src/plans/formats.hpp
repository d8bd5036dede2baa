// The readers of each format, and the limits that they share. Each throws InputError or ShapeError.
#pragma once

#include <filesystem>

#include "plans/features.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel::plans {

inline constexpr size_t kMostVerticesInFile = 10'000'000;
inline constexpr int kDeepestNesting = 32;

/// Limits the vertex count, so that a small file cannot expand until memory runs out.
class VertexBudget {
 public:
  void spend(size_t vertices);

 private:
  size_t spent_ = 0;
};

/// Detects the format from the content or, if that is inconclusive, from the extension.
Format format_of(std::string_view text, const std::filesystem::path& file);

/// Throws InputError, with advice on converting, if the file is in a known unsupported format.
void refuse_foreign_format(const std::filesystem::path& file);

/// `metres_per_unit`, or else the file's declared unit, sets how finely curves are flattened.
Features read_dxf(std::string_view text, const std::string& file,
                  std::optional<double> metres_per_unit);
Features read_geojson(std::string_view text, const std::string& file);
Features read_osm(std::string_view text, const std::string& file);
Features read_wkt_features(std::string_view text);

}  // namespace vrimmel::plans
