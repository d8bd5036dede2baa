#include "plans/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "files/text_file.hpp"
#include "plans/candidates.hpp"
#include "plans/layer_names.hpp"
#include "plans/map_defaults.hpp"
#include "plans/selector.hpp"

namespace vrimmel::plans {
namespace {

std::string_view role_for(Purpose purpose) {
  if (purpose == Purpose::plan) return "walkablearea";
  if (purpose == Purpose::exit) return "exits";
  return purpose == Purpose::start ? "distributions" : "";
}

bool has_outline(const Feature* feature) {
  return !feature->areas.empty();
}

class Chooser {
 public:
  Chooser(const Features& features, const Source& source, Purpose purpose)
      : features_(features), source_(source), given_(source.options), purpose_(purpose) {
    for (const Feature& feature : features.all) {
      const bool is_empty = !feature.is_drawn() && feature.points.empty() &&
                            feature.unread.empty() && feature.doorways.empty();
      if (!is_empty) all_.push_back(&feature);
    }
  }

  Choice choose() && {
    require_drawing();
    if (given_.level) keep_level(*given_.level);
    choice_.floor = take(given_.select);
    choice_.obstacles = take(given_.obstacles);
    choice_.walls = take(given_.walls);
    choice_.openings = take(given_.openings);
    const bool is_automatic = !given_.select;
    if (!features_.is_map()) {
      choose_layers();
    } else if (is_automatic) {
      choose_on_map();
    }
    // Obstacles are removed from the floor, so that selecting "*" means everything else.
    const std::set<const Feature*> solid(choice_.obstacles.begin(), choice_.obstacles.end());
    std::erase_if(choice_.floor, [&](const Feature* one) { return solid.contains(one); });
    if (features_.format == Format::dxf && purpose_ == Purpose::plan) separate_symbols();
    if (features_.is_map() && !given_.level) require_one_level();
    if (choice_.floor.empty() && !choice_.is_open_ground && choice_.walls.empty())
      refuse("nothing in it is taken for the shape", all_);
    describe();
    if (is_automatic && purpose_ == Purpose::plan && !features_.is_map()) warn_of_the_rest();
    if (!is_automatic && features_.format == Format::dxf) warn_of_blocks_left_out();
    return std::move(choice_);
  }

 private:
  [[noreturn]] void refuse(const std::string& fault, const Chosen& among) const {
    const Contents contents = contents_of(among, features_.format);
    if (among.empty()) throw source_.error("it holds nothing that is drawn. Check the file");
    throw Undecided(source_, fmt::format("{}. It holds {}. Choose", fault, contents.listing),
                    likely_selections(features_.format == Format::dxf ? untaken(all_) : among,
                                      features_.format, purpose_));
  }

  std::string missing_files() const {
    return fmt::format(
        "it refers to {}, whose content is not in this file. Bind each external reference in the "
        "CAD program (in AutoCAD, XREF and Bind), and save the drawing again as DXF",
        fmt::join(features_.missing_files, ", "));
  }

  void require_drawing() {
    if (features_.missing_files.empty()) return;
    if (std::ranges::none_of(
            all_, [](const Feature* one) { return one->is_drawn() && may_be_structure(*one); }))
      throw source_.error(missing_files());
    if (purpose_ == Purpose::plan) choice_.warnings.push_back(missing_files());
  }

  /// What is frozen, or is not part of the building, is matched only by its name.
  Chosen matching(const Selection& selection) const {
    std::set<const Feature*> found;
    for (const std::string& text : selection) {
      const Chosen matches = plans::matching(all_, {&text, 1}, features_.is_map());
      const bool is_name = text.find('*') == std::string::npos;
      const bool has_content = std::ranges::any_of(matches, [](const Feature* one) {
        return one->part == Part::content && one->is_drawn();
      });
      for (const Feature* one : matches) {
        const bool is_lettering = text == "*" && features_.format == Format::dxf &&
                                  kind_of_layer(one->value_of(kLayer)) == LayerKind::annotation;
        if (!is_lettering && (one->part == Part::content || one->part == Part::door_symbol ||
                              (is_name && !has_content)))
          found.insert(one);
      }
    }
    return {found.begin(), found.end()};
  }

  Chosen take(const std::optional<Selection>& selection) {
    if (!selection) return {};
    for (const std::string& text : *selection) {
      if (!matching({text}).empty()) continue;
      throw source_.error(fmt::format("nothing{} matches \"{}\". It holds {}",
                                      given_.level ? " on that level" : "", excerpt(text),
                                      contents_of(all_, features_.format).listing));
    }
    const Chosen found = matching(*selection);
    taken_.insert(found.begin(), found.end());
    return found;
  }

  /// Applies the default selection if the user gave none, skipping features that are already taken.
  void fall_back(const std::optional<Selection>& given, Chosen& chosen, const Chosen& usual) {
    if (!given) chosen = untaken(usual);
  }

  Chosen untaken(Chosen features) const {
    std::erase_if(features, [&](const Feature* one) { return taken_.contains(one); });
    return features;
  }

  /// The unassigned features that could be the requested shape.
  Chosen candidates() const {
    Chosen rest = untaken(all_);
    std::erase_if(rest, [&](const Feature* one) {
      if (one->part != Part::content) return true;
      if (purpose_ == Purpose::line) return one->lines.empty();
      if (given_.width) return false;
      return features_.format == Format::dxf ? !one->is_drawn() : !has_outline(one);
    });
    return rest;
  }

  void take_the_only_kind() {
    choice_.floor = candidates();
    choice_.takes_all = true;
    if (features_.format == Format::dxf && purpose_ == Purpose::plan) keep_structure(choice_.floor);
    const bool is_plain_wkt = features_.format == Format::wkt && !marks(features_, Purpose::plan);
    if (!is_plain_wkt && contents_of(choice_.floor, features_.format).kinds > 1)
      refuse("it is open which part is meant", candidates());
  }

  /// Leaves out furniture, doors and lettering, unless there is nothing else.
  static void keep_structure(Chosen& layers) {
    const auto drop_unless_all = [&](auto test) {
      if (!std::ranges::all_of(layers, test)) std::erase_if(layers, test);
    };
    drop_unless_all([](const Feature* one) { return !may_be_structure(*one); });
    const double whole = extent_of(layers).area();
    drop_unless_all([&](const Feature* one) {
      return one->is_only_blocks && kind_of_layer(one->value_of(kLayer)) == LayerKind::unknown &&
             extent_of({one}).area() < 0.5 * whole;
    });
  }

  void separate_symbols() {
    const auto is_symbol = [](const Feature* one) { return one->part == Part::door_symbol; };
    for (Chosen* chosen : {&choice_.floor, &choice_.obstacles, &choice_.walls})
      std::erase_if(*chosen, is_symbol);
    Chosen hidden;
    for (const Feature* one : all_) {
      if (!one->doorways.empty() && !given_.openings && !marks(features_, purpose_))
        choice_.doors.push_back(one);
      if (taken_.contains(one)) continue;
      if (one->part == Part::content && kind_of_layer(one->value_of(kLayer)) == LayerKind::door)
        choice_.joinery.push_back(one);
      if (one->part == Part::sheet || one->part == Part::likely_sheet) choice_.sheet.push_back(one);
      if (one->part == Part::hidden) hidden.push_back(one);
    }
    if (!hidden.empty())
      choice_.notes.push_back("Frozen or off, and left out: " +
                              contents_of(hidden, Format::dxf).listing);
    if (choice_.sheet.empty() || choice_.sheet.front()->part == Part::sheet) return;
    const Bounds box = extent_of(choice_.sheet);
    choice_.warnings.push_back(fmt::format(
        "the rectangle around the drawing is taken for the frame of a sheet. If it is the edge of "
        "the floor, give {}",
        source_.option(PlanOptions{.crop = {{box.low.x, box.low.y}, {box.high.x, box.high.y}}})));
  }

  void choose_layers() {
    const std::string role(role_for(purpose_));
    if (!given_.select && marks(features_, purpose_)) {
      choice_.floor = matching({role});
    } else if (!given_.select && !given_.walls) {
      take_the_only_kind();
    }
    if (purpose_ == Purpose::plan && marks(features_, purpose_))
      fall_back(given_.obstacles, choice_.obstacles, matching({"obstacles"}));
  }

  void choose_on_map() {
    constexpr size_t kFewestInTown = 20;
    if (purpose_ != Purpose::plan) return take_the_only_kind();
    if (features_.is_imdf) return choose_indoors(imdf_defaults(all_, !choice_.openings.empty()));
    const Chosen rooms = rooms_in(all_);
    const bool has_rooms = std::ranges::any_of(untaken(rooms), has_outline);
    const size_t buildings = std::ranges::count_if(buildings_in(all_), has_outline);
    const bool is_town =
        (!given_.level && (given_.obstacles || buildings >= kFewestInTown + rooms.size())) ||
        (buildings > 0 && !has_rooms);
    if (is_town) {
      choose_open_ground();
      if (has_rooms && !given_.obstacles)
        choice_.notes.push_back("Left out: " + counted(rooms.size(), "room") +
                                ". A level selects them");
    } else if (has_rooms && buildings > 0 && !given_.level) {
      throw Undecided(source_,
                      fmt::format("it holds both rooms and the buildings of a town. For the open "
                                  "ground give {}. For the rooms choose a level",
                                  source_.option("obstacles", "building")),
                      likely_levels(rooms));
    } else if (!rooms.empty()) {
      choose_indoors(indoor_defaults(all_, !choice_.openings.empty()));
    } else if (!given_.walls || !candidates().empty()) {
      take_the_only_kind();
    }
  }

  void fall_back_to(const Choice& usual) {
    fall_back(given_.obstacles, choice_.obstacles, usual.obstacles);
    fall_back(given_.walls, choice_.walls, usual.walls);
    fall_back(given_.openings, choice_.openings, usual.openings);
    fall_back(given_.openings, choice_.bridges, usual.bridges);
    fall_back(given_.openings, choice_.doors, usual.doors);
  }

  void choose_open_ground() {
    choice_.is_open_ground = true;
    fall_back_to(town_defaults(all_));
    const Chosen water = untaken(matching({kWater, kRivers}));
    if (!given_.obstacles || water.empty()) return;
    // The advice repeats what is blocked already, because an option replaces its default.
    PlanOptions advice{.obstacles = given_.obstacles};
    for (const char* selector : {kWater, kRivers}) {
      if (!untaken(matching({selector})).empty()) advice.obstacles->emplace_back(selector);
    }
    choice_.warnings.push_back(
        fmt::format("its water is not among the obstacles ({}). To block that, give {}",
                    shapes_in(water), source_.option(advice)));
  }

  void choose_indoors(const Choice& usual) {
    choice_.floor = usual.floor;
    fall_back_to(usual);
    if (!usual.joins_rooms || given_.walls) return;
    choice_.warnings.push_back(fmt::format(
        "it has no doors, so rooms that touch are joined. To wall them in, give {}",
        source_.option("walls", features_.is_imdf ? "feature_type=unit" : "indoor=room")));
  }

  static std::string levels_in(const Chosen& features) {
    std::string listing;
    for (const auto& [level, members] : count_by_level(features)) {
      if (listing.size() > 1000) return listing + ", ...";
      listing +=
          fmt::format("{}{} ({})", listing.empty() ? "" : ", ", level, counted(members, "feature"));
    }
    return listing;
  }

  void keep_level(double level) {
    if (!features_.is_map()) {
      throw source_.error(
          "it has no levels, which only GeoJSON and OpenStreetMap have. Choose "
          "layers in their place");
    }
    const Chosen before = all_;
    std::erase_if(all_, [&](const Feature* feature) {
      return std::ranges::none_of(levels_of(*feature), [&](const LevelRange& range) {
        return level >= range.first && level <= range.second;
      });
    });
    choice_.notes.push_back(fmt::format("Level: {}", level));
    if (all_.empty() && !before.empty()) {
      throw source_.error(
          fmt::format("nothing is on level {}. It has the levels {}", level, levels_in(before)));
    }
  }

  void require_one_level() {
    if (choice_.is_open_ground) return;
    const Chosen& main = choice_.floor.empty() ? choice_.walls : choice_.floor;
    if (count_by_level(main).size() < 2) return;
    throw Undecided(source_,
                    fmt::format("it has the levels {}. A plan has one; choose", levels_in(main)),
                    likely_levels(main));
  }

  void describe() {
    if (choice_.is_open_ground) choice_.notes.emplace_back("Floor: the open ground of the map");
    for (const auto& [name, chosen] :
         {std::pair("Floor", &choice_.floor), std::pair("Obstacles", &choice_.obstacles),
          std::pair("Walls", &choice_.walls), std::pair("Openings", &choice_.openings),
          std::pair("Bridges", &choice_.bridges)}) {
      if (chosen->empty()) continue;
      taken_.insert(chosen->begin(), chosen->end());
      const bool has_names =
          features_.format == Format::dxf || !(features_.is_map() || choice_.takes_all);
      choice_.notes.push_back(fmt::format(
          "{}: {}", name,
          has_names ? contents_of(*chosen, features_.format).listing : shapes_in(*chosen)));
      for (const Feature* feature : *chosen)
        std::ranges::copy(feature->doubts, std::back_inserter(choice_.warnings));
      const auto is_unread = [](const Feature* one) {
        return !one->unread.empty() && kind_of_water(*one) == WaterKind::none;
      };
      if (const auto first = std::ranges::find_if(*chosen, is_unread); first != chosen->end()) {
        choice_.warnings.push_back(fmt::format(
            "part of the {} cannot be read, such as {}. {}", lower_case(name), (*first)->unread,
            features_.is_map() ? "Export the map with whole ways and relations"
                               : "Explode it into lines and polylines"));
      }
    }
  }

  void warn_of_the_rest() {
    Chosen rest = untaken(all_);
    std::erase_if(rest, [&](const Feature* one) {
      const LayerKind kind = kind_of_layer(one->value_of(kLayer));
      const bool is_hidden_structure = one->part == Part::hidden && kind != LayerKind::furniture;
      return one->properties.contains(kRole) || (!one->is_drawn() && one->unread.empty()) ||
             (one->part != Part::content && !is_hidden_structure) ||
             kind == LayerKind::annotation || kind == LayerKind::door;
    });
    if (rest.empty()) return;
    const Contents contents = contents_of(rest, features_.format);
    const auto furniture = std::ranges::find(rest, LayerKind::furniture, [](const Feature* one) {
      return kind_of_layer(one->value_of(kLayer));
    });
    choice_.warnings.push_back(fmt::format(
        "it also holds {}, which {} left out. Add what blocks the way, as in {}", contents.listing,
        contents.kinds == 1 ? "is" : "are",
        furniture == rest.end() ? source_.option("walls", contents.example)
                                : source_.option("obstacles", (*furniture)->value_of(kLayer))));
  }

  void warn_of_blocks_left_out() {
    std::set<std::string> layers;
    for (const Feature* feature : taken_) layers.insert(case_folded(feature->value_of(kLayer)));
    Chosen rest = untaken(all_);
    std::erase_if(rest, [&](const Feature* one) {
      const auto is_taken = [&](const std::string& layer) { return layers.contains(layer); };
      return !one->is_drawn() || one->part != Part::content ||
             std::ranges::none_of(one->inserted_on, is_taken);
    });
    if (rest.empty()) return;
    choice_.warnings.push_back(fmt::format(
        "blocks on the chosen layers are drawn on {}. That is left out unless it is chosen too",
        contents_of(rest, features_.format).listing));
  }

  const Features& features_;
  const Source& source_;
  const PlanOptions& given_;
  Purpose purpose_;
  Chosen all_;
  std::set<const Feature*> taken_;
  Choice choice_;
};

}  // namespace

Choice choose(const Features& features, const Source& source, Purpose purpose) {
  return Chooser(features, source, purpose).choose();
}

bool marks(const Features& features, Purpose purpose) {
  const std::string_view role = role_for(purpose);
  return !features.is_map() && !role.empty() &&
         std::ranges::any_of(features.all, [&](const Feature& feature) {
           return feature.is_drawn() && feature.value_of(kRole) == role;
         });
}

}  // namespace vrimmel::plans
