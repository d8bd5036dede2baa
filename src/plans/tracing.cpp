#include "plans/tracing.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"
#include "geometry/wkt.hpp"
#include "plans/assembly.hpp"
#include "plans/contents.hpp"
#include "plans/crop.hpp"
#include "plans/footprint.hpp"
#include "plans/occupancy_map.hpp"

namespace vrimmel::plans {
namespace {

/// Larger pixels are treated as deliberate cells, so their stair-steps are not straightened.
constexpr double kLargestPixel = 0.2;  // m

size_t remove_specks(std::vector<Outline>& outlines, double pixel) {
  const double largest = std::min(4.5 * pixel * pixel, 0.01);  // A post of 10 by 10 cm stays.
  const auto is_speck = [&](const Ring& ring) {
    return std::abs(signed_area_of(ring)) < 0.99 * largest;
  };
  size_t specks = std::erase_if(outlines, [&](const Outline& one) { return is_speck(one.outer); });
  for (Outline& outline : outlines) specks += std::erase_if(outline.holes, is_speck);
  return specks;
}

std::vector<Outline> placed(const CellMap& cells, const OccupancyMap& map) {
  const Coordinates along{std::cos(map.yaw), std::sin(map.yaw)};
  Feature traced{.properties = {}, .areas = read_wkt(area_of(cells).wkt)};
  for_each_point(traced,
                 [&](Coordinates& at) { at = map.origin + along * at.x + left_of(along) * at.y; });
  return std::move(traced.areas);
}

/// The floor of a building that is drawn in the middle of a white page, if that is what `white` is.
std::optional<Shape> building_on_page(const Shape& white, const CoordinateFrame& frame,
                                      double pixel) {
  const Shape page = white.box(0.0);
  const Shape ink = page.without(white);
  if (ink.empty() || !ink.without(page.grown_square(-0.5 * pixel)).empty()) return std::nullopt;
  const Footprint footprint = footprint_of(ink, frame, std::min(0.02, 0.3 * pixel));
  if (footprint.is_hull) return std::nullopt;
  std::vector<Shape> buildings = footprint.ground.pieces();
  // Solid obstacles are not buildings, and nor are stalls with a gap between any two.
  std::erase_if(buildings, [&](const Shape& ground) {
    if (ground.square_metres() < 0.05 * ink.box(0.0).square_metres()) return true;
    const Shape rim = ground.without(ground.grown_square(-0.2 * pixel));
    return ground.within(white).square_metres() < 0.4 * ground.square_metres() ||
           rim.within(white).square_metres() > 0.25 * rim.square_metres();
  });
  if (buildings.empty()) return std::nullopt;
  return white.within(Shape::of_pieces(buildings));
}

}  // namespace

bool is_raster(const std::filesystem::path& file) {
  return is_cell_map(file) || is_yaml(file);
}

TracedCells trace_cells(const Source& source, Purpose purpose) {
  const PlanOptions& given = source.options;
  if (given.select || given.obstacles || given.walls || given.openings || given.level ||
      given.unit || given.width || given.wall_thickness || given.origin) {
    throw ShapeError(
        "a map or an image takes only a scale, a tolerance, a crop and a piece. Remove the rest");
  }
  const bool is_image = lower_case(source.file.extension().string()) != ".map";
  const std::optional<OccupancyMap> robots = is_image ? read_occupancy_map(source) : std::nullopt;
  const double scale = robots ? robots->free.scale : given.scale.value_or(1.0);
  TracedCells traced{{{}, source.origin()},
                     {fmt::format("Scale: {} m a {}", scale, is_image ? "pixel" : "cell")},
                     {}};
  if (is_image && !given.scale && !is_yaml(source.file)) {
    traced.warning = fmt::format(
        "no scale is given, so a pixel is taken for a metre. Give its "
        "width in metres, as in {}",
        source.option("scale", 0.05));
  }
  const bool is_scan = is_image && scale < kLargestPixel;
  const double tolerance = given.tolerance.value_or(is_scan ? scale : 0.0);
  if (!robots) traced.area = area_of(load_cell_map(source.file, {scale}, source.named_at));
  if (!robots && !is_scan && tolerance == 0.0 && !given.piece && given.crop.empty()) return traced;

  std::vector<Outline> outlines =
      robots ? placed(robots->free, *robots) : read_wkt(traced.area.wkt);
  const CoordinateFrame frame = frame_around(outlines);
  if (tolerance > 0.0) {
    const size_t specks = remove_specks(outlines, scale);
    if (outlines.empty()) throw ShapeError("only specks of it are white. Check its scale");
    outlines = straightened(outlines, tolerance);
    traced.notes.push_back(fmt::format("Walls: straightened by up to {} m; {} removed", tolerance,
                                       counted(specks, "speck")));
  }
  Mending mending{true};
  Shape shape = Shape::covering(outlines, frame, mending);
  const auto keep = [&](const Shape& kept, const std::string& rest) {
    note_dropped(rest, shape.without(kept), frame, traced.dropped);
    shape = kept;
  };
  if (robots && std::ranges::count(robots->unknown.costs, 1.0F) > 0)
    note_dropped("unknown space", Shape::covering(placed(robots->unknown, *robots), frame, mending),
                 frame, traced.dropped);
  if (!given.crop.empty()) {
    const Outline window{crop_polygon(given), {}};
    if (!std::ranges::all_of(window.outer, [&](Coordinates at) { return frame.can_hold(at); }))
      throw ShapeError("crop lies far outside it. Give it in metres");
    keep(shape.within(Shape::covering({&window, 1}, frame, mending)), "the floor outside crop");
    if (shape.empty()) throw ShapeError("none of its floor lies within crop, which is in metres");
  } else if (is_scan && !robots && !given.piece && purpose == Purpose::plan) {
    if (const auto building = building_on_page(shape, frame, scale))
      keep(*building, "the margin around the building");
  }
  if (given.piece) {
    const std::vector<Shape> pieces = pieces_by_size(shape);
    keep(pieces[index_of_piece(*given.piece, pieces.size())],
         counted(pieces.size() - 1, "other piece"));
  }
  traced.area.wkt = write_wkt(shape, frame);
  return traced;
}

}  // namespace vrimmel::plans
