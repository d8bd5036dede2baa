#include "plans/tracing.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"
#include "geometry/wkt.hpp"
#include "plans/assembly.hpp"
#include "plans/contents.hpp"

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

}  // namespace

TracedCells trace_cells(const Source& source) {
  const PlanOptions& given = source.options;
  if (given.select || given.obstacles || given.walls || given.openings || given.level ||
      given.unit || given.width || given.wall_thickness || given.origin) {
    throw ShapeError(
        "a map or an image takes only a scale, a tolerance and a piece. Remove the rest");
  }
  const double scale = given.scale.value_or(1.0);
  const bool is_image = lower_case(source.file.extension().string()) != ".map";
  TracedCells traced{area_of(load_cell_map(source.file, {scale}, source.named_at)),
                     {fmt::format("Scale: {} m a {}", scale, is_image ? "pixel" : "cell")},
                     {}};
  if (is_image && !given.scale) {
    traced.warning = fmt::format(
        "no scale is given, so a pixel is taken for a metre. Give its "
        "width in metres, as in {}",
        source.option("scale", 0.05));
  }
  const double tolerance =
      given.tolerance.value_or(is_image && scale < kLargestPixel ? scale : 0.0);
  if (tolerance == 0.0 && !given.piece) return traced;

  std::vector<Outline> outlines = read_wkt(traced.area.wkt);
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
  if (given.piece) {
    const std::vector<Shape> pieces = pieces_by_size(shape);
    shape = pieces[index_of_piece(*given.piece, pieces.size())];
  }
  traced.area.wkt = write_wkt(shape, frame);
  return traced;
}

}  // namespace vrimmel::plans
