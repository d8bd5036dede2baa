#include "plans/occupancy_map.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "files/image_file.hpp"
#include "files/text_file.hpp"
#include "geometry/shape.hpp"

namespace vrimmel::plans {
namespace {

struct MapSettings {
  std::filesystem::path image;
  double resolution = 1.0;
  std::vector<double> origin = {0.0, 0.0, 0.0};
  bool is_negated = false;
  double free_below = 0.196;
  double occupied_above = 0.65;
  bool is_raw = false;  ///< A pixel's value is the occupancy in percent.
};

MapSettings settings_in(const Source& source) {
  constexpr size_t kMostBytes = size_t{1} << 16U;
  const std::string text = read_text_file(source.file, source.named_at);
  const std::string_view form = "A ROS map has the keys image, resolution and origin";
  if (text.size() > kMostBytes) throw ShapeError(fmt::format("it is too long for a map. {}", form));
  try {
    const YAML::Node root = YAML::Load(text);
    for (const char* key : {"image", "resolution", "origin"}) {
      if (!root.IsMap() || !root[key]) throw ShapeError(fmt::format("it has no {}. {}", key, form));
    }
    MapSettings settings{source.file.parent_path() / root["image"].as<std::string>(),
                         root["resolution"].as<double>(), root["origin"].as<std::vector<double>>()};
    if (const YAML::Node negate = root["negate"])
      settings.is_negated = negate.Scalar() == "1" || (negate.Scalar() != "0" && negate.as<bool>());
    if (root["free_thresh"]) settings.free_below = root["free_thresh"].as<double>();
    if (root["occupied_thresh"]) settings.occupied_above = root["occupied_thresh"].as<double>();
    settings.is_raw = root["mode"].as<std::string>("") == "raw";
    const auto is_near = [](double value) { return std::abs(value) < 1e8; };
    if (settings.origin.size() != 3 || !std::ranges::all_of(settings.origin, is_near))
      throw ShapeError("its origin is not [x, y, yaw]");
    if (!(settings.resolution >= 0.001 && settings.resolution <= 10.0))
      throw ShapeError("its resolution is not between 0.001 and 10 m a pixel");
    return settings;
  } catch (const YAML::Exception& error) {
    throw InputError(
        {source.file.string(), static_cast<std::uint32_t>(error.mark.line + 1)},
        fmt::format("this is no valid description of a map ({}). {}", excerpt(error.msg), form));
  }
}

}  // namespace

bool is_yaml(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

std::optional<OccupancyMap> read_occupancy_map(const Source& source) {
  const bool is_described = is_yaml(source.file);
  if (is_described && source.options.scale) throw ShapeError("it states its own scale. Give none");
  const MapSettings settings = is_described
                                   ? settings_in(source)
                                   : MapSettings{source.file, source.options.scale.value_or(1.0)};
  const PixelImage image =
      read_image(settings.image, kWidestImage, is_described ? source.origin() : source.named_at);
  const bool has_usual_greys = !settings.is_negated && is_occupancy_map(image);
  if (!is_described && !has_usual_greys) return std::nullopt;

  const CellMap blank{image.width, settings.resolution, {}, false, source.origin()};
  OccupancyMap map{blank, blank, {settings.origin[0], settings.origin[1]}, settings.origin[2]};
  for (const auto& [red, green, blue, opacity] : image.pixels) {
    const double value = (red + green + blue) / 3.0;
    const double occupancy =
        settings.is_raw ? value / 100.0 : (settings.is_negated ? value : 255.0 - value) / 255.0;
    // ROS 2 saves a free_thresh of 0.25, by which its own grey for unknown space would be free.
    const bool is_unseen =
        (has_usual_greys && red == kUnknownGrey) || opacity < 255 || occupancy > 1.0;
    const bool is_free = !is_unseen && occupancy < settings.free_below;
    const bool is_unknown = is_unseen || (!is_free && occupancy <= settings.occupied_above);
    map.free.costs.push_back(is_free ? 1.0F : CellMap::kBlocked);
    map.unknown.costs.push_back(is_unknown ? 1.0F : CellMap::kBlocked);
  }
  return map;
}

}  // namespace vrimmel::plans
