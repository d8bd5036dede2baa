#include "plans/formats.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

#include "files/text_file.hpp"
#include "geometry/wkt.hpp"

namespace vrimmel::plans {
namespace {

struct Foreign {
  std::string_view extensions;
  std::string_view signature;
  std::string_view advice;
};

constexpr std::array kForeign{
    Foreign{"", "AutoCAD Binary DXF", "it is a binary DXF file. Save it as ASCII DXF"},
    Foreign{".dwg.", "AC10", "it is a DWG file. Save it as ASCII DXF"},
    Foreign{".pdf.", "%PDF-", "it is a PDF file. Convert it to DXF, or to a black and white PNG"},
    Foreign{".svg.", "", "it is an SVG file. Save it as DXF, or as a black and white PNG"},
    Foreign{".ifc.rvt.skp.", "", "it is a building model. Export one storey as ASCII DXF"},
    Foreign{".shp.gpkg.kml.gml.", "",
            "it is a GIS file. Convert it with: ogr2ogr -t_srs EPSG:4326 plan.geojson FILE"},
    Foreign{".pbf.o5m.", "",
            "it is a binary OpenStreetMap file. Convert it with: osmium cat FILE -o plan.osm"},
    Foreign{".jpg.jpeg.tif.tiff.bmp.gif.webp.", "\xff\xd8\xff",
            "it is an image of a kind that is not read. Save it as PNG"},
    Foreign{"", "\x89PNG", "it is a PNG image. Give its name the ending .png"},
    Foreign{".zip.gz.bz2.xz.kmz.", "PK\x03\x04", "it is compressed. Unpack it first"}};

/// The roles of the nested collections in WKT from JuPedSim's editor, in order.
constexpr std::array<std::string_view, 3> kNestedRoles{"walkablearea", "exits", "distributions"};

}  // namespace

void VertexBudget::spend(size_t vertices) {
  spent_ += vertices;
  if (spent_ <= kMostVerticesInFile) return;
  throw ShapeError(
      fmt::format("it has more than {} million vertices. Save only the part that is "
                  "needed",
                  kMostVerticesInFile / 1'000'000));
}

Format format_of(std::string_view text, const std::filesystem::path& file) {
  const std::string_view start = trimmed(text.substr(0, 1000));
  if (start.starts_with('{')) return Format::geojson;
  if (start.starts_with('<')) return Format::osm;
  if (start.starts_with("0\n") || start.starts_with("999\n")) return Format::dxf;
  const std::string extension = lower_case(file.extension().string());
  if (extension == ".dxf") return Format::dxf;
  if (extension == ".geojson" || extension == ".json") return Format::geojson;
  return extension == ".osm" ? Format::osm : Format::wkt;
}

void refuse_foreign_format(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return;  // A pipe can be read only once.
  std::array<char, 32> start{};
  std::ifstream(file, std::ios::binary).read(start.data(), start.size());
  const std::string extension = lower_case(file.extension().string());
  for (const Foreign& kind : kForeign) {
    if ((!extension.empty() && kind.extensions.find(extension + '.') != std::string_view::npos) ||
        (!kind.signature.empty() &&
         std::string_view(start.data(), start.size()).starts_with(kind.signature))) {
      throw InputError({file.string()}, std::string(kind.advice));
    }
  }
}

Features read_wkt_features(std::string_view text) {
  Features features{.format = Format::wkt, .epsg = srid_of(text)};
  if (features.epsg <= 0) features.epsg.reset();  // PostGIS writes these for "unknown".
  std::vector<WktPart> parts = read_wkt_parts(text);
  const bool is_nested = parts.size() > 1 && std::ranges::all_of(parts, &WktPart::is_collection);
  for (size_t i = 0; i < parts.size(); ++i) {
    Feature& feature = features.all.emplace_back(Feature{
        {}, std::move(parts[i].areas), std::move(parts[i].lines), std::move(parts[i].points)});
    feature.properties.emplace(kLayer, std::to_string(i + 1));
    if (is_nested && i < kNestedRoles.size()) feature.properties.emplace(kRole, kNestedRoles[i]);
  }
  return features;
}

}  // namespace vrimmel::plans
