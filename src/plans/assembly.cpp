#include "plans/assembly.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "geometry/gaps.hpp"
#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"
#include "geometry/wkt.hpp"
#include "plans/contents.hpp"
#include "plans/doorways.hpp"
#include "plans/footprint.hpp"

namespace vrimmel::plans {
namespace {

constexpr double kUsualWall = 0.05;  // m, as are the others.
constexpr double kUsualDoor = 1.0;
constexpr double kUsualGate = 2.0;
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
  for (auto& [width, lines] : drawn.passages) std::ranges::for_each(lines, visit);
}

Bounds box_of(Drawn& drawn) {
  Bounds bounds = bounds_around(drawn.points);
  for_each_ring(drawn, [&](const Ring& ring) {
    for (const Coordinates& point : ring) bounds.include(point);
  });
  return bounds;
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
    const Shape floor = floor_.empty() ? inferred_floor(blocked) : floor_without_gaps();
    const Shape openings = covering(gather_openings());
    Shape shape =
        with_doorways(floor.without(blocked), floor, parts_.doorways, rules_.thickest_wall, frame_);
    if (!openings.empty())
      shape = Shape::joining({{shape, parts_.is_open_ground ? openings.within(floor) : openings}});
    if (!parts_.sheet.empty())
      drop("the sheet around the drawing",
           covering({{parts_.sheet, {}}}).without(without_holes(floor, frame_)));
    if (!parts_.crop.empty()) shape = cropped(shape);
    if (rules_.is_plan && rules_.tolerance > 0.0) shape = without_slivers(without_slits(shape));
    if (has_line_walls_ && !parts_.is_open_ground && rules_.has_door_symbols)
      shape = without_solids(shape);
    if (shape.empty()) {
      throw ShapeError(floor.empty() ? "it has no area. Give a polygon, in metres"
                                     : "its obstacles and walls cover all of it. Choose fewer");
    }
    if (given_.piece) {
      std::vector<Shape> pieces = pieces_by_size(shape);
      const size_t index = index_of_piece(*given_.piece, pieces.size());
      shape = pieces[index];
      notes_.push_back(fmt::format("Piece: {} of {}, by size", *given_.piece, pieces.size()));
      pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(index));
      drop(counted(pieces.size(), "other piece"), Shape::of_pieces(pieces));
    }
    std::vector<MarkedDoor> doors;
    append(plain_doors_, std::move(parts_.doorways));
    if (!parts_.is_open_ground) doors = doors_along(plain_doors_, floor, frame_);
    return {shape,
            frame_,
            std::move(repairs_),
            std::move(notes_),
            stray_,
            std::move(dropped_),
            std::move(doors),
            is_hull_};
  }

 private:
  void drop(const std::string& what, const Shape& part) {
    if (rules_.is_plan) note_dropped(what, part, frame_, dropped_);
  }

  Shape cropped(const Shape& shape) {
    const Shape window = covering({{parts_.crop, {}}});
    const Shape kept = shape.within(window);
    if (kept.empty() && !shape.empty()) throw ShapeError("none of its floor lies within crop");
    if (!parts_.is_open_ground) drop("the floor outside crop", shape.without(window));
    return kept;
  }

  void survey() {
    Bounds extent = box_of(parts_.floor);
    if (extent.low.x > extent.high.x) extent = box_of(parts_.walls);
    if (extent.low.x > extent.high.x) throw ShapeError("it has no area. Give a polygon, in metres");
    frame_ = frame_around({{Outline{{extent.low, extent.high}, {}}}});
    size_t vertices = 0;
    Drawn water{parts_.water.areas, parts_.water.coast, {}, parts_.water.rivers};
    for (const std::vector<Ring>& shore : parts_.water.cut_shores) append(water.lines, shore);
    extent_ = extent;
    for (Drawn* drawn : {&parts_.floor, &parts_.obstacles, &parts_.walls, &parts_.openings, &water,
                         &parts_.bridges}) {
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
    for (const Ring* ring : {&parts_.crop, &parts_.sheet})
      std::ranges::for_each(*ring, [&](Coordinates point) { require_near(point); });
    std::erase_if(parts_.doorways, [&](const Ring& door) {
      return !frame_.can_hold(door.front()) || !frame_.can_hold(door.back());
    });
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
    std::vector<Outline> strips = strips_along(lines, width, Ends::round);
    for (const auto& [own_width, passages] : drawn.passages)
      append(strips, strips_along(passages, own_width, Ends::round));
    return strips;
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
    const auto reach_of = [](const Ring& line) { return bounds_around(line).area(); };
    const auto widest = std::ranges::max_element(loose, {}, reach_of);
    if (widest == loose.end()) return;
    Bounds all = floor;
    for (const Ring& line : loose) {
      for (const Coordinates& point : line) all.include(point);
    }
    if (all.area() <= 2.0 * floor.area()) return;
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
    if (parts_.water.empty()) return;
    std::vector<Outline> decks = std::move(parts_.bridges.areas);
    append(decks, widened(parts_.bridges, given_.width.value_or(kUsualGate)));
    Mending mending{rules_.mends_crossings};
    const Shape water = shape_of(parts_.water, extent_, blockers_, frame_, mending);
    note(mending);
    append(blockers_, water.without(covering(decks)).outlines_in(frame_));
  }

  void gather_walls() {
    Drawn& drawn = parts_.walls;
    for (const auto& [width, lines] : drawn.wide_lines) add_walls(lines, width);
    drawn.wide_lines.clear();
    std::vector<Ring> lines;
    for_each_ring(drawn, [&](const Ring& ring) { lines.push_back(ring); });
    append(parts_.doorways, doorways_at(parts_.openings.passages, lines));
    std::map<double, std::vector<Ring>> without_width;
    for (const Coordinates& point : parts_.openings.points)
      without_width[given_.width.value_or(kUsualDoor)].push_back({point});
    plain_doors_ = doorways_at(without_width, lines);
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
    note(mending);
    return shape;
  }

  void note(const Mending& mending) {
    for (const Coordinates& at : mending.touches) repairs_.add(Flaw::self_touch, at);
    for (const Coordinates& at : mending.crossings) repairs_.add(Flaw::self_crossing, at);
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
    const std::vector<Shape> pieces = pieces_by_size(shape);
    if (pieces.size() < 2) return shape;
    std::vector<Shape> kept{pieces.front()};
    std::vector<Shape> insides_of_walls;
    for (const Shape& piece : std::span(pieces).subspan(1)) {
      const double width = mean_width(piece.square_metres(), piece.metres_around());
      if (width >= (has_line_walls_ ? kWidestInsideOfWall : kWidestSliver)) {
        kept.push_back(piece);
      } else if (width >= kWidestSliver) {
        insides_of_walls.push_back(piece);
      } else {
        repairs_.add(Flaw::sliver, frame_.to_metres(piece.bounds().low));
      }
    }
    drop(counted(insides_of_walls.size(), "narrow space") + " between walls",
         Shape::of_pieces(insides_of_walls));
    return kept.size() == pieces.size() ? shape : Shape::of_pieces(kept);
  }

  /// Where rooms have doors, a closed outline without one is a thick wall, a shaft or a counter.
  Shape without_solids(const Shape& shape) {
    constexpr double kThickestWall = 1.0;    // m
    constexpr double kLargestIsland = 30.0;  // m2
    const std::vector<Shape> pieces = pieces_by_size(shape);
    if (pieces.size() < 2) return shape;
    const Shape doors = covering(strips_along(parts_.doorways, kUsualDoor, Ends::flat));
    const Shape main_part = without_holes(pieces.front(), frame_);
    std::vector<Shape> kept{pieces.front()};
    std::vector<Shape> solids;
    for (const Shape& piece : std::span(pieces).subspan(1)) {
      const bool is_thin = mean_width(piece.square_metres(), piece.metres_around()) < kThickestWall;
      const bool is_island = piece.square_metres() < kLargestIsland &&
                             main_part.contains(piece.point_inside()) && !doors.touches(piece);
      (is_thin || is_island ? solids : kept).push_back(piece);
    }
    drop(counted(solids.size(), "closed outline") + " without a door", Shape::of_pieces(solids));
    return Shape::of_pieces(kept);
  }

  Shape inferred_floor(const Shape& walls) {
    has_line_walls_ = true;
    std::erase_if(parts_.joinery, [&](const Ring& line) {
      return !frame_.can_hold(line.front()) || !frame_.can_hold(line.back());
    });
    const Shape panes = covering(strips_along(parts_.joinery, kUsualWall, Ends::flat));
    const Footprint footprint =
        footprint_of(panes.empty() ? walls : Shape::joining({{walls, panes}}), frame_);
    is_hull_ = footprint.is_hull;
    notes_.emplace_back(
        is_hull_ ? "Floor: none is drawn, and the walls enclose little, so it is their convex hull"
                 : "Floor: none is drawn, so it is the ground within the outermost walls");
    drop("ground that is open to the outside on one side", recesses_of(footprint, frame_));
    return footprint.ground;
  }

  Parts parts_;
  const Rules& rules_;
  const Source& source_;
  const PlanOptions& given_;
  Bounds extent_;
  CoordinateFrame frame_;
  std::vector<Outline> floor_;
  std::vector<Outline> blockers_;
  bool has_line_walls_ = false;
  Repairs repairs_;
  std::optional<Coordinates> stray_;
  std::vector<std::string> notes_;
  std::vector<DroppedPart> dropped_;
  std::vector<Ring> plain_doors_;  ///< Of points without a width, which gather_openings() cuts out.
  bool is_hull_ = false;
};

}  // namespace

Assembled assemble(Parts parts, const Rules& rules, const Source& source) {
  return Assembler(std::move(parts), rules, source).assemble();
}

void note_dropped(const std::string& what, const Shape& part, const CoordinateFrame& frame,
                  std::vector<DroppedPart>& dropped) {
  constexpr double kLeast = 0.05;  // m2
  if (part.square_metres() >= kLeast)
    dropped.push_back({what, part.square_metres(), write_wkt(part, frame)});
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
