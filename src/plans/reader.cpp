#include "plans/reader.hpp"

#include <fmt/format.h>

#include "files/text_file.hpp"
#include "geometry/linework.hpp"
#include "geometry/near_pairs.hpp"
#include "geometry/wkt.hpp"
#include "plans/assembly.hpp"
#include "plans/conversion.hpp"
#include "plans/formats.hpp"
#include "plans/tracing.hpp"

namespace vrimmel::plans {
namespace {

constexpr double kUsualTolerance = 0.005;  // m
constexpr double kMapTolerance = 0.02;     // OpenStreetMap rounds to about a centimetre.

/// Whether the WKT can be passed on unchanged to Plan, which validates it knowing its purpose.
bool is_plain(std::string_view wkt, const Source& source) {
  return !has_any(source.options) && !srid_of(wkt);
}

/// Strips the quotes and semicolon from WKT that was copied from a spreadsheet, code or SQL.
std::string_view unwrapped(std::string_view text) {
  text = trimmed(text);
  if (text.ends_with(';')) text = trimmed(text.substr(0, text.size() - 1));
  const bool is_quoted =
      text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

Bounds extent_of(const Chosen& chosen) {
  Bounds bounds;
  for (const Feature* feature : chosen)
    for_each_point(*feature, [&](Coordinates point) { bounds.include(point); });
  return bounds;
}

/// Converts to metres. Skips features far outside `near`: extracts hold whole lakes and railways.
Drawn drawn_in(const Chosen& chosen, const Conversion& conversion, const Bounds& near) {
  Drawn drawn;
  for (const Feature* original : chosen) {
    const Bounds box = extent_of({original});
    const Coordinates gap{std::max(box.low.x - near.high.x, near.low.x - box.high.x),
                          std::max(box.low.y - near.high.y, near.low.y - box.high.y)};
    if (std::max(gap.x, gap.y) > 0.5 * norm(near.size())) continue;
    Feature feature{{}, original->areas, original->lines, original->points};
    for_each_point(feature, [&](Coordinates& point) { point = conversion(point); });
    const double width = original->line_width * conversion.metres_per_unit;
    const bool is_wide = width >= 0.001 && width <= 100.0;
    std::ranges::move(feature.areas, std::back_inserter(drawn.areas));
    std::ranges::move(feature.lines,
                      std::back_inserter(is_wide ? drawn.wide_lines[width] : drawn.lines));
    std::ranges::move(feature.points, std::back_inserter(drawn.points));
  }
  return drawn;
}

Outline ground_within(const Bounds& box, const Conversion& conversion, double margin) {
  const auto corner = [&](Coordinates at, Coordinates way) {
    return conversion(at) + way * margin;
  };
  const Coordinates first = corner(box.low, {-1.0, -1.0});
  return {{first, corner({box.high.x, box.low.y}, {1.0, -1.0}), corner(box.high, {1.0, 1.0}),
           corner({box.low.x, box.high.y}, {-1.0, 1.0}), first},
          {}};
}

/// The first outline that lies on the floor of another, and so was probably meant as an obstacle.
std::optional<Coordinates> hidden_outline_in(const std::vector<Outline>& areas,
                                             const CoordinateFrame& frame) {
  std::vector<Ring> outers;
  for (size_t i = 0; areas.size() > 1 && i < areas.size(); ++i) outers.push_back(areas[i].outer);
  const std::vector<Nest> nests = nests_of(outers, 0.0);
  std::map<uint32_t, Shape> around;
  for (size_t i = 0; i < nests.size(); ++i) {
    const std::optional<uint32_t> parent = nests[i].parent;
    if (!parent || nests[i].is_repeat) continue;
    Mending mending{true};
    if (!around.contains(*parent))
      around.emplace(*parent, Shape::covering({&areas[*parent], 1}, frame, mending));
    const auto is_on_it = [&](Coordinates at) {
      return around.at(*parent).contains(frame.to_ticks(at));
    };
    if (std::ranges::all_of(outers[i], is_on_it)) return outers[i].front();
  }
  return std::nullopt;
}

template <class Work>
auto blaming(const Source& source, Work work) {
  try {
    return work();
  } catch (const ShapeError& error) {
    throw source.error(error.what());
  }
}

}  // namespace

struct Reader::Parsed {
  std::string wkt;  ///< Set only for a WKT source.
  Features features;
};

const Reader::Parsed& Reader::parse(const Source& source) {
  if (source.file.empty()) {
    text_ = std::make_shared<Parsed>(Parsed{source.text, {}});
    return *text_;
  }
  const std::optional<double> unit = metres_per_unit_in(source.options);
  if (const auto known = files_.find({source.file, unit}); known != files_.end())
    return *known->second;
  refuse_foreign_format(source.file);
  const std::string text = read_text_file(source.file, source.named_at);
  if (trimmed(text).empty()) throw source.error("the file is empty. Save or export it again");
  const std::string name = source.file.string();
  Parsed parsed;
  switch (format_of(text, source.file)) {
    case Format::dxf:
      parsed.features = read_dxf(text, name, unit);
      break;
    case Format::geojson:
      parsed.features = read_geojson(text, name);
      break;
    case Format::osm:
      parsed.features = read_osm(text, name);
      break;
    case Format::wkt:
      parsed.wkt = unwrapped(text);
      break;
  }
  return *(files_[{source.file, unit}] = std::make_shared<Parsed>(std::move(parsed)));
}

Source Reader::inheriting(Source source) const {
  validate_options(source);
  if (!plan_ || source.file.empty()) return source;
  const PlanOptions& from = plan_->options;
  PlanOptions& options = source.options;
  if (is_cell_map(source.file) && is_cell_map(plan_->file) && !options.scale)
    options.scale = from.scale;
  std::error_code ignored;
  if (!std::filesystem::equivalent(source.file, plan_->file, ignored)) return source;
  if (!options.level) options.level = from.level;
  if (!options.unit && !options.scale)
    std::tie(options.unit, options.scale) = std::tie(from.unit, from.scale);
  return source;
}

void Reader::warn(const Source& source, const std::string& message) {
  const std::string warning = source.error(message).what();
  if (!message.empty() && std::ranges::count(reading_.warnings, warning) == 0)
    reading_.warnings.push_back(warning);
}

Conversion Reader::convert(const Features& features, const Choice& choice, const Source& source,
                           Purpose purpose, Parts& parts) {
  constexpr double kMarginOfTown = 10.0;  // m
  Bounds extent = extent_of(choice.floor.empty() ? choice.walls : choice.floor);
  if (choice.is_open_ground) extent = features.bounds.value_or(extent_of(choice.obstacles));
  if (extent.low.x > extent.high.x)
    throw ShapeError("what is chosen of it holds no shape that can be read. Choose something else");
  Conversion conversion =
      conversion_for(features, extent, source,
                     purpose == Purpose::plan ? std::nullopt : std::optional(reading_.crs));
  Chosen dry;
  Chosen water;
  for (const Feature* one : choice.obstacles)
    (!choice.bridges.empty() && one->lines.empty() && is_water(one) ? water : dry).push_back(one);
  parts = {drawn_in(choice.floor, conversion, extent),
           drawn_in(dry, conversion, extent),
           drawn_in(choice.walls, conversion, extent),
           drawn_in(choice.openings, conversion, extent),
           choice.is_open_ground,
           drawn_in(water, conversion, extent),
           drawn_in(choice.bridges, conversion, extent)};
  if (choice.is_open_ground)
    parts.floor.areas = {ground_within(extent, conversion, features.bounds ? 0.0 : kMarginOfTown)};
  for (const std::string& warning : choice.warnings) warn(source, warning);
  warn(source, conversion.warning);
  return conversion;
}

Area Reader::read_shape(const Source& source, Purpose purpose) {
  const Parsed& parsed = parse(source);
  const bool is_wkt = parsed.features.format == Format::wkt;
  const bool is_plan = purpose == Purpose::plan;
  Area as_written{parsed.wkt, source.origin()};
  Features of_wkt;
  try {
    if (is_wkt) of_wkt = read_wkt_features(parsed.wkt);
  } catch (const ShapeError&) {
    if (is_plain(parsed.wkt, source)) return as_written;
    throw;
  }
  const Features& features = is_wkt ? of_wkt : parsed.features;
  const bool is_simple = is_wkt && is_plain(parsed.wkt, source) && !marks(features, Purpose::plan);
  const auto is_no_area = [](const Feature& one) {
    return !one.lines.empty() || !one.points.empty();
  };
  if (is_simple && (std::ranges::none_of(features.all, &Feature::is_drawn) ||
                    std::ranges::any_of(features.all, is_no_area))) {
    return as_written;
  }

  const Choice choice = choose(features, source, purpose);
  Parts parts;
  const Conversion conversion = convert(features, choice, source, purpose, parts);
  if (is_simple && !is_plan) return as_written;
  const Rules rules{
      is_plan, !is_wkt,
      source.options.tolerance.value_or(conversion.projection ? kMapTolerance : kUsualTolerance)};
  const std::vector<Outline> areas =
      choice.takes_all && parts.floor.areas.size() > 1 ? parts.floor.areas : std::vector<Outline>{};
  std::optional<Assembled> made;
  try {
    made = assemble(std::move(parts), rules, source);
  } catch (const ShapeError& error) {
    throw ShapeError(is_plan && is_wkt ? fmt::format("the walkable area: {}", error.what())
                                       : error.what());
  }
  if (made->repairs.change_the_shape())
    warn(source, fmt::format("repaired {}{}", made->repairs.summary(),
                             is_plan ? ". `vrimmel check --svg` shows where" : ""));
  if (is_plan) {
    if (const std::optional<Coordinates> at = hidden_outline_in(areas, made->frame)) {
      warn(source,
           fmt::format("the outline at {} lies within another, and is taken for floor too. If "
                       "it is an obstacle, make it a hole or name it under obstacles",
                       place_text(*at)));
    }
    if (const std::optional<Coordinates> at = made->stray) {
      warn(source, fmt::format("the outline at {} crosses another, and is taken for floor too. If "
                               "it is an obstacle, put it on a layer of obstacles",
                               place_text(*at)));
    }
    reading_.crs = conversion.crs;
    if (!is_simple) {
      reading_.notes = choice.notes;
      reading_.notes.push_back(conversion.note);
    }
    std::ranges::copy(made->notes, std::back_inserter(reading_.notes));
    made->repairs.report(reading_);
  }
  if (is_simple && !made->repairs.change_the_shape()) return as_written;
  return {write_wkt(made->shape, made->frame), source.origin()};
}

Area Reader::read_cells(const Source& source, Purpose purpose) {
  const TracedCells traced = trace_cells(source);
  if (purpose == Purpose::plan) reading_.notes = traced.notes;
  warn(source, traced.warning);
  return traced.area;
}

Area Reader::plan(const Source& source) {
  Area read = area(source, Purpose::plan);
  plan_ = source;
  plan_->text.clear();
  return read;
}

Area Reader::area(const Source& given, Purpose purpose) {
  const Source source = inheriting(given);
  return blaming(source, [&] {
    return is_cell_map(source.file) ? read_cells(source, purpose) : read_shape(source, purpose);
  });
}

Line Reader::line(const Source& given) {
  const Source source = inheriting(given);
  return blaming(source, [&]() -> Line {
    const Parsed& parsed = parse(source);
    const bool is_wkt = parsed.features.format == Format::wkt;
    if (is_wkt && is_plain(parsed.wkt, source)) return {parsed.wkt, source.origin()};
    const Features features = is_wkt ? read_wkt_features(parsed.wkt) : Features{};
    const Features& found = is_wkt ? features : parsed.features;
    Parts parts;
    convert(found, choose(found, source, Purpose::line), source, Purpose::line, parts);
    std::vector<Ring>& lines = parts.floor.lines;
    for (auto& [width, wide] : parts.floor.wide_lines)
      std::ranges::move(wide, std::back_inserter(lines));
    std::ranges::stable_sort(lines, std::greater<>(), [](const Ring& one) {
      return std::round(1000.0 * length_of_line(one));
    });
    if (lines.empty())
      throw ShapeError("what is chosen of it holds no line. Choose something else");
    if (lines.size() > 1 && !source.options.piece) {
      throw ShapeError(
          fmt::format("it holds {} lines where one is needed. For the longest, give {}",
                      lines.size(), source.option("piece", 1)));
    }
    return {write_wkt_line(lines[index_of_piece(source.options.piece.value_or(1), lines.size())]),
            source.origin()};
  });
}

LoadedPlan Reader::whole(const Source& source) {
  LoadedPlan loaded{plan(source), {}, {}, {}};
  const Source bare{source.file, source.text, {}, source.named_at, source.spelling};
  const auto marked = [&](Purpose purpose) -> std::optional<Area> {
    if (is_cell_map(source.file)) return std::nullopt;
    try {
      const Parsed& parsed = parse(inheriting(bare));
      const bool is_nested =
          lower_case(parsed.wkt.substr(0, 200)).find("geometrycollection") != std::string::npos;
      if (marks(is_nested ? read_wkt_features(parsed.wkt) : parsed.features, purpose))
        return area(bare, purpose);
    } catch (const ShapeError&) {
      return std::nullopt;  // Plan fails on the same WKT, and reports why.
    } catch (const InputError& error) {
      reading_.warnings.push_back(fmt::format(
          "its {} are left out: {}", purpose == Purpose::exit ? "exits" : "sources", error.what()));
    }
    return std::nullopt;
  };
  if (const std::optional<Area> exits = marked(Purpose::exit)) {
    const std::vector<Outline> outlines = read_wkt(exits->wkt);
    const CoordinateFrame frame = frame_around(outlines);
    for (const Shape& piece : pieces_by_size(Shape::covering(outlines, frame)))
      loaded.exits.push_back({write_wkt(piece, frame), exits->origin});
  }
  loaded.sources = marked(Purpose::start);
  if (!loaded.exits.empty())
    reading_.notes.push_back("Exits: " + counted(loaded.exits.size(), "area"));
  loaded.reading = reading_;
  return loaded;
}

}  // namespace vrimmel::plans

namespace vrimmel {

LoadedPlan load_plan(const std::filesystem::path& file, const PlanOptions& options) {
  return plans::Reader().whole({file, file.string(), options});
}

Area load_area(const std::filesystem::path& file, const PlanOptions& options) {
  return plans::Reader().plan({file, file.string(), options});
}

}  // namespace vrimmel
