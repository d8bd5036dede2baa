#include "plans/formats.hpp"

#include <fmt/format.h>

#include <array>

#include "files/byte_source.hpp"
#include "files/text_file.hpp"
#include "geometry/near_pairs.hpp"
#include "geometry/wkt.hpp"
#include "plans/crop.hpp"
#include "plans/units.hpp"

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
    Foreign{".ifc.ifczip.", "",
            "it is a building model. Make a scenario of it with `vrimmel init`"},
    Foreign{".rvt.skp.", "",
            "it is a building model. Export it as IFC, or one storey as ASCII DXF"},
    Foreign{".gml.", "",
            "it is a GIS file. Convert it with: ogr2ogr -t_srs EPSG:4326 plan.geojson FILE"},
    Foreign{".o5m.", "", "it is an O5M file. Convert it with: osmium cat FILE -o plan.osm.pbf"},
    Foreign{".jpg.jpeg.tif.tiff.bmp.gif.webp.", "\xff\xd8\xff",
            "it is an image of a kind that is not read. Save it as PNG"},
    Foreign{"", "\x89PNG", "it is a PNG image. Give its name the ending .png"},
    Foreign{".zip.xz.kmz.imdf.", "PK\x03\x04", "it is compressed. Unpack it first"}};

/// The roles of the nested collections in WKT from JuPedSim's editor, in order.
constexpr std::array<std::string_view, 3> kNestedRoles{"walkablearea", "exits", "distributions"};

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

void refuse_foreign_format(std::string_view bytes, const std::string& extension) {
  for (const Foreign& kind : kForeign) {
    if ((!extension.empty() && kind.extensions.find(extension + '.') != std::string_view::npos) ||
        (!kind.signature.empty() && bytes.starts_with(kind.signature)))
      throw ShapeError(std::string(kind.advice));
  }
}

/// Strips the quotes and semicolon from WKT that was copied from a spreadsheet, code or SQL.
std::string_view unwrapped(std::string_view text) {
  text = trimmed(text);
  if (text.ends_with(';')) text = trimmed(text.substr(0, text.size() - 1));
  const bool is_quoted =
      text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

void VertexBudget::spend(size_t vertices) {
  spent_ += vertices;
  if (spent_ <= kMostVerticesInFile) return;
  throw ShapeError(
      fmt::format("it has more than {} million vertices. Save only the part that is "
                  "needed. An OpenStreetMap file can also be cropped with the option crop",
                  kMostVerticesInFile / 1'000'000));
}

Parsed parse_file(const Source& source) {
  std::error_code ignored;
  std::filesystem::path file = source.file;
  if (file.filename() == "manifest.json") file = file.parent_path();
  if (std::filesystem::is_regular_file(file / "unit.geojson", ignored)) {
    file /= "unit.geojson";
  } else {
    file = source.file;
  }
  const std::string extension = lower_case(file.extension().string());
  const Ring crop = crop_polygon(source.options);
  const auto box = crop.empty() ? std::nullopt : std::optional(bounds_around(crop));
  if (extension == ".pbf") return {.features = read_osm_pbf(file, box)};
  if (extension == ".shp" || extension == ".gpkg" || extension == ".kml" || extension == ".fgb")
    return {.features = read_gis_file(file)};

  std::string text =
      extension == ".bz2" ? read_bzip2(file, source.named_at) : read_bytes(file, source.named_at);
  refuse_foreign_format(text, extension);
  text = text_from(text, file, source.named_at, code_page_of_dxf(text));
  if (trimmed(text).empty()) throw ShapeError("the file is empty. Save or export it again");
  const Format format = format_of(text, file);
  if (format == Format::wkt) return {std::string(unwrapped(text))};
  if (format == Format::dxf)
    return {.features = read_dxf(text, file.string(), metres_per_unit_in(source.options))};
  if (format == Format::osm) return {.features = read_osm_xml(std::move(text), file.string(), box)};
  Features features = read_geojson(text, file.string());
  complete_indoor_map(features, file);
  return {.features = std::move(features)};
}

Features read_wkt_features(std::string_view text) {
  Features features{.format = Format::wkt};
  // PostGIS writes 0 or -1 for an unknown system.
  if (const int srid = srid_of(text).value_or(0); srid > 0)
    features.crs = fmt::format("EPSG:{}", srid);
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
