#include "plans/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "files/text_file.hpp"
#include "plans/selector.hpp"

namespace vrimmel::plans {
namespace {

// Default selectors, in OpenStreetMap tags, which GeoJSON exported from it keeps.
constexpr const char* kRooms = "indoor=room,corridor,area";
constexpr const char* kPlatforms = "railway=platform";
constexpr const char* kDoors = "door";
constexpr const char* kDoorways = "indoor=door";
constexpr const char* kBuildings =
    "building and building!=roof,carport and location!=underground and layer!=-*";
// Buildings with storeys count even at a negative layer, which may only mean something is above.
constexpr const char* kHouses =
    "building and building:levels and building:levels!=0 and building!=roof,carport and "
    "location!=underground";
constexpr const char* kWater = "natural=water";
constexpr const char* kPools = "leisure=swimming_pool";
constexpr const char* kRivers = "waterway=river,canal and tunnel!=yes,culvert";
constexpr const char* kCoast = "natural=coastline";
constexpr const char* kFences = "barrier=wall,fence,hedge,retaining_wall,city_wall,guard_rail";
constexpr const char* kGates = "barrier=*gate,entrance,stile and access!=no,private";
constexpr const char* kPassages = "tunnel=building_passage";
constexpr const char* kBridges = "highway and bridge and highway!=motorway* and foot!=no";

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
      const bool is_empty = !feature.is_drawn() && feature.points.empty() && feature.unread.empty();
      if (!is_empty) all_.push_back(&feature);
    }
  }

  Choice choose() && {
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
    throw source_.error(fmt::format("{}. It holds {}. Choose, as in {}", fault, contents.listing,
                                    source_.option("select", contents.example)));
  }

  Chosen matching(const Selection& selection) const {
    std::vector<Selector> selectors;
    for (const std::string& text : selection) selectors.emplace_back(text, features_.is_map());
    Chosen found;
    std::ranges::copy_if(all_, std::back_inserter(found), [&](const Feature* feature) {
      return std::ranges::any_of(selectors,
                                 [&](const Selector& one) { return one.matches(*feature); });
    });
    return found;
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
  void fall_back(const std::optional<Selection>& given, Chosen& chosen, const Selection& usual) {
    if (given) return;
    chosen = untaken(matching(usual));
  }

  Chosen untaken(Chosen features) const {
    std::erase_if(features, [&](const Feature* one) { return taken_.contains(one); });
    return features;
  }

  /// The unassigned features that could be the requested shape.
  Chosen candidates() const {
    Chosen rest = untaken(all_);
    std::erase_if(rest, [&](const Feature* one) {
      if (purpose_ == Purpose::line) return one->lines.empty();
      if (given_.width) return false;
      return features_.format == Format::dxf ? !one->is_drawn() : !has_outline(one);
    });
    return rest;
  }

  void take_the_only_kind() {
    choice_.floor = candidates();
    choice_.takes_all = true;
    const bool is_plain_wkt = features_.format == Format::wkt && !marks(features_, Purpose::plan);
    if (!is_plain_wkt && contents_of(choice_.floor, features_.format).kinds > 1)
      refuse("it is open which part is meant", choice_.floor);
  }

  void choose_layers() {
    const std::string role(role_for(purpose_));
    if (!given_.select && marks(features_, purpose_)) {
      choice_.floor = matching({role});
    } else if (!given_.select && !given_.walls) {
      take_the_only_kind();
    }
    if (purpose_ == Purpose::plan && marks(features_, purpose_))
      fall_back(given_.obstacles, choice_.obstacles, {"obstacles"});
  }

  void choose_on_map() {
    if (purpose_ != Purpose::plan) return take_the_only_kind();
    const bool has_rooms = std::ranges::any_of(untaken(matching({kRooms})), has_outline);
    const bool has_buildings = std::ranges::any_of(matching({kBuildings}), has_outline);
    const bool is_town = (given_.obstacles && !given_.level) || (has_buildings && !has_rooms);
    if (is_town) {
      choose_open_ground();
    } else if (has_rooms && has_buildings && !given_.level) {
      throw source_.error(fmt::format(
          "it holds both rooms and the buildings of a town. For the rooms give {}, and for the "
          "open ground {}",
          source_.option("level", levels_of(*matching({kRooms}).front()).front().first),
          source_.option("obstacles", "building")));
    } else if (!matching({kRooms}).empty()) {
      choose_indoors();
    } else if (!given_.walls || !candidates().empty()) {
      take_the_only_kind();
    }
  }

  void choose_open_ground() {
    choice_.is_open_ground = true;
    fall_back(given_.obstacles, choice_.obstacles, {kBuildings, kHouses, kWater, kPools});
    fall_back(given_.walls, choice_.walls, {kFences});
    fall_back(given_.openings, choice_.openings, {kGates, kPassages});
    fall_back(given_.openings, choice_.bridges, {kBridges});
    const auto warn_of = [&](const Chosen& left, std::string_view fault, const char* key,
                             const char* selector) {
      if (left.empty()) return;
      choice_.warnings.push_back(fmt::format("{} ({}). To block that, add {}", fault,
                                             shapes_in(left), source_.option(key, selector)));
    };
    if (given_.obstacles) {
      warn_of(untaken(matching({kWater})), "its water is not among the obstacles", "obstacles",
              kWater);
    }
    if (std::ranges::none_of(matching({kWater}), has_outline)) {
      warn_of(untaken(matching({kRivers})), "its rivers are only lines, which people walk across",
              "walls", "waterway=river,canal");
    }
    warn_of(untaken(matching({kCoast})), "its coast is only a line, and the sea counts as ground",
            "walls", kCoast);
  }

  void choose_indoors() {
    choice_.floor = matching({kRooms, kPlatforms});
    std::erase_if(choice_.floor, std::not_fn(has_outline));
    fall_back(given_.obstacles, choice_.obstacles, {"indoor=column"});
    fall_back(given_.openings, choice_.openings, {kDoors, kDoorways});
    const bool has_doors = !choice_.openings.empty();
    fall_back(given_.walls, choice_.walls,
              {"indoor=wall", has_doors ? "indoor=room" : "indoor=wall"});
    if (!has_doors && !given_.walls && !matching({"indoor=room"}).empty()) {
      choice_.warnings.push_back(
          fmt::format("it has no doors, so rooms that touch are joined. To wall them in, give {}",
                      source_.option("walls", "indoor=room")));
    }
  }

  static std::string levels_in(const Chosen& features, size_t& count) {
    std::map<double, size_t> levels;
    for (const Feature* feature : features) {
      for (const auto& [low, high] : levels_of(*feature)) {
        ++levels[low];
        if (high != low) ++levels[high];
      }
    }
    count = levels.size();
    std::string listing;
    for (const auto& [level, members] : levels) {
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
    if (size_t count = 0; all_.empty() && !before.empty()) {
      throw source_.error(fmt::format("nothing is on level {}. It has the levels {}", level,
                                      levels_in(before, count)));
    }
  }

  void require_one_level() {
    if (choice_.is_open_ground) return;
    const Chosen& main = choice_.floor.empty() ? choice_.walls : choice_.floor;
    size_t count = 0;
    const std::string listing = levels_in(main, count);
    if (count < 2) return;
    throw source_.error(fmt::format("it has the levels {}. A plan has one; choose, as in {}",
                                    listing,
                                    source_.option("level", levels_of(*main[0]).front().first)));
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
      const auto is_unread = [](const Feature* one) { return !one->unread.empty(); };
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
      return one->properties.contains(kRole) || (!one->is_drawn() && one->unread.empty());
    });
    if (rest.empty()) return;
    const Contents contents = contents_of(rest, features_.format);
    choice_.warnings.push_back(fmt::format(
        "it also holds {}, which {} left out. Add what blocks the way, as in {}", contents.listing,
        contents.kinds == 1 ? "is" : "are", source_.option("walls", contents.example)));
  }

  void warn_of_blocks_left_out() {
    std::set<std::string> layers;
    for (const Feature* feature : taken_) layers.insert(lower_case(feature->value_of(kLayer)));
    Chosen rest = untaken(all_);
    std::erase_if(rest, [&](const Feature* one) {
      const auto is_taken = [&](const std::string& layer) { return layers.contains(layer); };
      return !one->is_drawn() || std::ranges::none_of(one->inserted_on, is_taken);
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

bool is_water(const Feature* feature) {
  static const Selector kSelector(kWater, true);
  return kSelector.matches(*feature);
}

bool marks(const Features& features, Purpose purpose) {
  const std::string_view role = role_for(purpose);
  return !features.is_map() && !role.empty() &&
         std::ranges::any_of(features.all, [&](const Feature& feature) {
           return feature.is_drawn() && feature.value_of(kRole) == role;
         });
}

}  // namespace vrimmel::plans
