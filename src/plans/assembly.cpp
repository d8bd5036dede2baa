#include "plans/assembly.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "geometry/gaps.hpp"
#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"
#include "geometry/wkt.hpp"
#include "plans/contents.hpp"
#include "plans/features.hpp"

namespace vrimmel::plans {
namespace {

constexpr double kUsualWall = 0.05;  // m, as are the others.
constexpr double kUsualDoor = 1.0;
constexpr double kUsualGate = 2.0;
constexpr double kWidestDoorway = 3.0;
constexpr double kWidestSliver = 0.05;
constexpr double kWidestInsideOfWall = 0.45;

template <class T>
void append(std::vector<T>& all, std::vector<T> more) {
  std::ranges::move(more, std::back_inserter(all));
}

template <class Visit>
void for_each_ring(Drawn& drawn, Visit visit) {
  for (Outline& area : drawn.areas) {
    visit(area.outer);
    std::ranges::for_each(area.holes, visit);
  }
  std::ranges::for_each(drawn.lines, visit);
  for (auto& [width, lines] : drawn.wide_lines) std::ranges::for_each(lines, visit);
}

Bounds extent_of(Drawn& drawn) {
  Bounds bounds = bounds_around(drawn.points);
  for_each_ring(drawn, [&](const Ring& ring) {
    for (const Coordinates& point : ring) bounds.include(point);
  });
  return bounds;
}

double area_within(const Bounds& box) {
  return box.low.x > box.high.x ? 0.0 : box.size().x * box.size().y;
}

/// Moves all lines out of `drawn`, including those that have a width.
std::vector<Ring> all_lines_of(Drawn& drawn) {
  std::vector<Ring> lines = std::move(drawn.lines);
  for (auto& [width, wide] : drawn.wide_lines) append(lines, std::move(wide));
  return lines;
}

class Assembler {
 public:
  Assembler(Parts parts, const Rules& rules, const Source& source)
      : parts_(std::move(parts)), rules_(rules), source_(source), given_(source.options) {}

  Assembled assemble() && {
    survey();
    gather_floor();
    gather_obstacles();
    gather_water();
    gather_walls();
    const Shape blocked = covering(blockers_);
    const Shape floor = floor_.empty() ? footprint_of(blocked) : floor_without_gaps();
    Shape shape = floor.without(blocked);
    if (const Shape openings = covering(gather_openings()); !openings.empty())
      shape = Shape::joining({{shape, parts_.is_open_ground ? openings.within(floor) : openings}});
    if (rules_.is_plan && rules_.tolerance > 0.0) shape = without_slivers(without_slits(shape));
    if (shape.empty()) {
      throw ShapeError(floor.empty() ? "it has no area. Give a polygon, in metres"
                                     : "its obstacles and walls cover all of it. Choose fewer");
    }
    if (given_.piece) {
      const std::vector<Shape> pieces = pieces_by_size(shape);
      shape = pieces[index_of_piece(*given_.piece, pieces.size())];
      notes_.push_back(fmt::format("Piece: {} of {}, by size", *given_.piece, pieces.size()));
    }
    return {shape, frame_, std::move(repairs_), std::move(notes_), stray_};
  }

 private:
  void survey() {
    Bounds extent = extent_of(parts_.floor);
    if (extent.low.x > extent.high.x) extent = extent_of(parts_.walls);
    if (extent.low.x > extent.high.x) throw ShapeError("it has no area. Give a polygon, in metres");
    frame_ = frame_around({{Outline{{extent.low, extent.high}, {}}}});
    size_t vertices = 0;
    for (Drawn* drawn : {&parts_.floor, &parts_.obstacles, &parts_.walls, &parts_.openings,
                         &parts_.water, &parts_.bridges}) {
      for (const Coordinates& point : drawn->points) require_near(point);
      vertices += drawn->points.size();
      for_each_ring(*drawn, [&](const Ring& ring) {
        vertices += ring.size();
        for (size_t i = 0; i < ring.size(); ++i) {
          require_near(ring[i]);
          if (i > 0 && ring[i] == ring[i - 1]) repairs_.add(Flaw::repeated_point, ring[i]);
        }
      });
    }
    refuse_many_vertices(vertices);
  }

  void require_near(Coordinates point) const {
    constexpr double kFarthest = 10.0 * CoordinateFrame::kMaxExtent * CoordinateFrame::kTicks;
    if (norm(frame_.to_ticks(point)) < kFarthest) return;
    throw ShapeError(fmt::format(
        "the point ({}, {}) is far from the floor. Remove what it belongs to", point.x, point.y));
  }

  Enclosed enclose(const std::vector<Ring>& lines, Nesting nesting) {
    return enclosed_by(lines, nesting, rules_.tolerance, frame_, repairs_);
  }

  void add_walls(const std::vector<Ring>& lines, std::optional<double> width = {}) {
    has_line_walls_ = has_line_walls_ || !lines.empty();
    append(blockers_,
           strips_along(lines, width.value_or(given_.wall_thickness.value_or(kUsualWall)),
                        Ends::flat));
  }

  static std::vector<Outline> widened(Drawn& drawn, double width) {
    std::vector<Ring> lines = all_lines_of(drawn);
    for (const Coordinates& point : drawn.points) lines.push_back({point});
    return strips_along(lines, width, Ends::round);
  }

  void gather_floor() {
    floor_ = std::move(parts_.floor.areas);
    if (given_.width && parts_.openings.lines.empty() && parts_.openings.points.empty())
      return append(floor_, widened(parts_.floor, *given_.width));
    const bool has_points = !parts_.floor.points.empty();
    Enclosed enclosed =
        enclose(all_lines_of(parts_.floor), rules_.is_plan ? Nesting::floor : Nesting::area);
    if (rules_.is_plan) stray_ = stray_outline_in(enclosed.insides, frame_);
    append(floor_, std::move(enclosed.insides));
    if (floor_.empty() && (!rules_.is_plan || (has_points && enclosed.loose.empty()))) {
      throw ShapeError(fmt::format("it encloses no area. To widen its lines and points, give {}",
                                   source_.option("width", kUsualDoor)));
    }
    require_closed(enclosed.loose);
    // Outside all floors, a thin ring is a wall only if there is nothing else to go by.
    append(blockers_, std::move(enclosed.double_walls));
    if (rules_.is_plan) add_walls(enclosed.loose);
  }

  /// Rejects a floor outline with a gap. Otherwise a hall's columns would be taken for its floor.
  void require_closed(const std::vector<Ring>& loose) {
    const Bounds floor = bounds_of(floor_);
    const auto reach_of = [](const Ring& line) { return area_within(bounds_around(line)); };
    const auto widest = std::ranges::max_element(loose, {}, reach_of);
    if (widest == loose.end()) return;
    Bounds all = floor;
    for (const Ring& line : loose) {
      for (const Coordinates& point : line) all.include(point);
    }
    if (area_within(all) <= 2.0 * area_within(floor)) return;
    const Selection layers = given_.select.value_or(Selection{});
    throw ShapeError(fmt::format(
        "its lines do not close around a floor: one runs from {} to {}. To bridge gaps, give more "
        "than {}. If they are walls with doorways, give {} and select nothing; if they are paths, "
        "give {}",
        place_text(widest->front()), place_text(widest->back()),
        source_.option("tolerance", rules_.tolerance),
        source_.option("walls", layers.empty() ? "*" : layers.front()),
        source_.option("width", kUsualGate)));
  }

  void gather_obstacles() {
    Drawn& drawn = parts_.obstacles;
    append(blockers_, std::move(drawn.areas));
    for (const auto& [width, lines] : drawn.wide_lines) {
      add_walls(lines, width);
      std::ranges::copy_if(lines, std::back_inserter(drawn.lines), is_closed);
    }
    Enclosed enclosed = enclose(drawn.lines, Nesting::solid);
    append(blockers_, std::move(enclosed.insides));
    append(blockers_, std::move(enclosed.double_walls));
    const bool had_line_walls = has_line_walls_;
    add_walls(enclosed.loose);
    has_line_walls_ = had_line_walls;
  }

  void gather_water() {
    if (parts_.water.areas.empty()) return;
    const Shape decks = covering(widened(parts_.bridges, given_.width.value_or(kUsualGate)));
    append(blockers_, covering(parts_.water.areas).without(decks).outlines_in(frame_));
  }

  void gather_walls() {
    Drawn& drawn = parts_.walls;
    for (const auto& [width, lines] : drawn.wide_lines) add_walls(lines, width);
    drawn.wide_lines.clear();
    std::vector<Ring> lines;
    for_each_ring(drawn, [&](const Ring& ring) { lines.push_back(ring); });
    // Joining the lines closes hairline gaps between their ends.
    JoinedLines joined = join_lines(lines, rules_.tolerance, frame_);
    for (const Coordinates& end : joined.bridged) repairs_.add(Flaw::loose_end, end);
    append(joined.loose, std::move(joined.rings));
    add_walls(joined.loose);
  }

  std::vector<Outline> gather_openings() {
    Drawn& drawn = parts_.openings;
    std::vector<Outline> openings = std::move(drawn.areas);
    for (const Ring& line : drawn.lines) {
      if (is_closed(line)) openings.push_back({line, {}});
    }
    std::erase_if(drawn.lines, is_closed);
    append(openings,
           widened(drawn, given_.width.value_or(parts_.is_open_ground ? kUsualGate : kUsualDoor)));
    return openings;
  }

  Shape covering(const std::vector<Outline>& outlines) {
    Mending mending{rules_.mends_crossings};
    const Shape shape = Shape::covering(outlines, frame_, mending);
    for (const Coordinates& at : mending.touches) repairs_.add(Flaw::self_touch, at);
    for (const Coordinates& at : mending.crossings) repairs_.add(Flaw::self_crossing, at);
    return shape;
  }

  Shape patches_for(std::vector<Hairline> hairlines, Flaw flaw) {
    std::vector<Outline> patches;
    for (Hairline& hairline : hairlines) {
      // Do not report gaps so narrow that they are only the rounding of a shared border.
      if (hairline.width * CoordinateFrame::kTicks > 1.5)
        repairs_.add(flaw, (hairline.patch.outer[0] + hairline.patch.outer[2]) * 0.5);
      patches.push_back(std::move(hairline.patch));
    }
    Mending mending{true};
    return Shape::covering(patches, frame_, mending);
  }

  Shape floor_without_gaps() {
    Shape floor = covering(floor_);
    if (!rules_.is_plan) return floor;
    const Shape patches = patches_for(hairlines_between(floor_, rules_.tolerance), Flaw::gap);
    return patches.empty() ? floor : Shape::joining({{floor, patches}});
  }

  Shape without_slits(const Shape& shape) {
    return shape.without(
        patches_for(hairlines_within(shape.outlines_in(frame_), rules_.tolerance), Flaw::slit));
  }

  Shape without_slivers(const Shape& shape) {
    std::vector<Shape> pieces = pieces_by_size(shape);
    if (pieces.size() < 2) return shape;
    size_t insides_of_walls = 0;
    const auto is_too_thin = [&](const Shape& piece) {
      const double width = mean_width(piece.square_metres(), piece.metres_around());
      if (width >= (has_line_walls_ ? kWidestInsideOfWall : kWidestSliver)) return false;
      if (width >= kWidestSliver) ++insides_of_walls;
      if (width < kWidestSliver) repairs_.add(Flaw::sliver, frame_.to_metres(piece.bounds().low));
      return true;
    };
    const auto thin = std::ranges::remove_if(pieces.begin() + 1, pieces.end(), is_too_thin);
    if (thin.empty()) return shape;
    pieces.erase(thin.begin(), thin.end());
    if (insides_of_walls > 0)
      notes_.push_back("Left out: " + counted(insides_of_walls, "narrow space") + " between walls");
    return Shape::of_pieces(pieces);
  }

  /// Infers a floor from the walls: the area that they enclose once their doorways are bridged.
  Shape footprint_of(const Shape& walls) {
    constexpr int kSteps = 8;
    constexpr double kInset = 0.02;  // So that the floor ends inside the outer walls.
    notes_.emplace_back("Floor: none is drawn, so it is the ground within the outermost walls");
    has_line_walls_ = true;
    std::vector<Outline> outers = walls.grown(0.5 * kWidestDoorway, kSteps).outlines_in(frame_);
    for (Outline& outline : outers) outline.holes.clear();
    const Shape closed = covering(outers).grown(-0.5 * kWidestDoorway - kInset, kSteps);
    std::vector<Ring> borders;
    for (Outline& outline : walls.outlines_in(frame_)) borders.push_back(std::move(outline.outer));
    const Shape hull = covering({convex_hull_of(borders)}).grown(-kInset);
    return closed.square_metres() > 0.25 * hull.square_metres() ? closed : hull;
  }

  Parts parts_;
  const Rules& rules_;
  const Source& source_;
  const PlanOptions& given_;
  CoordinateFrame frame_;
  std::vector<Outline> floor_;
  std::vector<Outline> blockers_;
  bool has_line_walls_ = false;
  Repairs repairs_;
  std::optional<Coordinates> stray_;
  std::vector<std::string> notes_;
};

}  // namespace

Assembled assemble(Parts parts, const Rules& rules, const Source& source) {
  return Assembler(std::move(parts), rules, source).assemble();
}

std::vector<Shape> pieces_by_size(const Shape& shape) {
  std::vector<std::pair<std::array<double, 3>, Shape>> ranked;
  for (const Shape& piece : shape.pieces()) {
    // Compare areas to 0.01 m², so that rounding errors do not decide the order of equal pieces.
    const Coordinates corner = piece.bounds().low;
    ranked.push_back({{-std::round(100.0 * piece.square_metres()), corner.x, corner.y}, piece});
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  std::vector<Shape> pieces;
  pieces.reserve(ranked.size());
  for (const auto& entry : ranked) pieces.push_back(entry.second);
  return pieces;
}

size_t index_of_piece(std::uint32_t piece, size_t pieces) {
  if (piece <= pieces) return piece - 1;
  throw ShapeError(fmt::format("piece {} is asked for, and it has {}", piece, pieces));
}

}  // namespace vrimmel::plans
