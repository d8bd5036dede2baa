// The readers of each format, and the limits that they share. Each throws InputError or ShapeError.
#pragma once

#include <filesystem>

#include "plans/features.hpp"
#include "plans/source.hpp"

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

/// What a plan's file holds.
struct Parsed {
  std::string wkt = {};  ///< Set only for a WKT source.
  Features features = {};
};

/// Detects the format from the content or, if that is inconclusive, from the extension. The options
/// that count are the unit, the scale and `crop`.
Parsed parse_file(const Source& source);

/// `metres_per_unit`, or else the file's declared unit, sets how finely curves are flattened.
Features read_dxf(std::string_view text, const std::string& file,
                  std::optional<double> metres_per_unit);
Features read_geojson(std::string_view text, const std::string& file);
Features read_gis_file(const std::filesystem::path& file);
/// Both leave out what lies wholly outside `crop`.
Features read_osm_xml(std::string text, const std::string& file, const std::optional<Bounds>& crop);
Features read_osm_pbf(const std::filesystem::path& file, const std::optional<Bounds>& crop);
Features read_wkt_features(std::string_view text);

/// Adds the other files of an IMDF folder to the features of one, and gives each its level's
/// number.
void complete_indoor_map(Features& features, const std::filesystem::path& file);

std::string read_bzip2(const std::filesystem::path& file, const Location& named_at);
/// The Windows code page that the bytes of a DXF file declare.
int code_page_of_dxf(std::string_view bytes);

}  // namespace vrimmel::plans
