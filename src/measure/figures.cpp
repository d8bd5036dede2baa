#include <algorithm>
#include <cmath>

#include "measure/windows.hpp"
#include "vrimmel/survey.hpp"

namespace vrimmel {
namespace {

using FigureValue = std::optional<double>;

class Listing {
 public:
  Listing(std::string kind, std::string name, std::vector<Figure>& figures)
      : kind_(std::move(kind)), name_(std::move(name)), figures_(figures) {}

  void add(const char* measure, FigureValue value) const {
    figures_.push_back({kind_, name_, measure, value});
  }
  void add_count(const char* measure, size_t count) const {
    add(measure, static_cast<double>(count));
  }

 private:
  std::string kind_;
  std::string name_;
  std::vector<Figure>& figures_;
};

struct TravelTotals {
  size_t people = 0;
  size_t left = 0;
  size_t travellers = 0;
  double time = 0.0;
  double longest = 0.0;
  double last_entry = 0.0;
  double last_leaving = 0.0;

  void include(const PersonSurvey& person) {
    ++people;
    left += person.left ? 1 : 0;
    last_entry = std::max(last_entry, person.entered);
    last_leaving = std::max(last_leaving, person.left.value_or(0.0));
    if (person.is_bystander) return;
    ++travellers;
    time += person.travel_time;
    longest = std::max(longest, person.travel_time);
  }

  void list(const Listing& listing, double alarm, size_t remaining) const {
    const auto only_if = [](bool is_known, double value) {
      return is_known ? FigureValue(value) : std::nullopt;
    };
    listing.add_count("people", people);
    listing.add_count("left", left);
    listing.add_count("remaining", remaining);
    listing.add("evacuation_s",
                only_if(left > 0 && remaining == 0, std::max(last_leaving - alarm, 0.0)));
    listing.add("last_entry_s", only_if(people > 0, last_entry));
    listing.add(
        "mean_travel_time_s",
        only_if(travellers > 0, time / static_cast<double>(std::max<size_t>(travellers, 1))));
    listing.add("longest_travel_time_s", only_if(travellers > 0, longest));
  }
};

void list_exit(const ExitSurvey& exit, const Listing& listing) {
  const std::vector<double>& times = exit.leaving_times;
  listing.add_count("people", times.size());
  listing.add("first_leaving_s", times.empty() ? std::nullopt : FigureValue(times.front()));
  listing.add("last_leaving_s", times.empty() ? std::nullopt : FigureValue(times.back()));
  listing.add("flow_per_s", flow_over(times));
}

void list_line(const LineMeasures& line, const Listing& listing) {
  listing.add_count("crossings", line.crossings);
  listing.add_count("left_to_right", line.left_to_right);
  listing.add_count("right_to_left", line.crossings - line.left_to_right);
  listing.add("first_crossing_s", line.first_crossing);
  listing.add("last_crossing_s", line.last_crossing);
  listing.add("flow_per_s", line.flow);
  listing.add("window_flow_per_s", line.window_flow);
  listing.add("left_to_right_flow_per_s", line.left_to_right_flow);
  listing.add("right_to_left_flow_per_s", line.right_to_left_flow);
  listing.add("last_left_to_right_s", line.last_left_to_right);
  listing.add("last_right_to_left_s", line.last_right_to_left);
}

void list_area(const AreaSurvey& area, const Survey& survey, const Listing& listing) {
  const auto if_in_time = [&](double value) {
    return area.window.start <= area.window.end ? FigureValue(value) : std::nullopt;
  };
  listing.add("density_per_m2", if_in_time(area.measures.density));
  listing.add("peak_density_per_m2", if_in_time(area.measures.peak_density));
  const auto frames = std::span(area.frames)
                          .first(std::min<size_t>(
                              std::llround(survey.active_duration * survey.frames_per_second) + 1,
                              area.frames.size()));
  const auto fullest = std::ranges::max_element(frames, {}, &AreaSurvey::Moment::people);
  const double then = static_cast<double>(fullest - frames.begin()) / survey.frames_per_second;
  listing.add("fullest_at_s", fullest->people > 0 ? FigureValue(then) : std::nullopt);
  listing.add("speed_m_s", area.measures.speed);
  const auto crowded = std::ranges::count_if(frames, [&](const AreaSurvey::Moment& frame) {
    return frame.people > survey.maps.threshold * area.measures.area;
  });
  listing.add("time_above_s", static_cast<double>(crowded) / survey.frames_per_second);
}

void list_maps(const std::vector<const DensityMaps*>& all, const Survey& survey,
               const Listing& listing) {
  constexpr double kSignificant = 0.1;  // Of the evacuation: IMO's mark of congestion.
  const auto greatest = [&](std::vector<float> DensityMaps::* values) {
    FigureValue most;
    for (const DensityMaps* maps : all) {
      if (!(maps->*values).empty())
        most = std::max<double>(most.value_or(0.0), std::ranges::max(maps->*values));
    }
    return most;
  };
  const auto area_above_for = [&](double seconds) {
    double area = 0.0;
    for (const DensityMaps* maps : all) {
      const auto nodes =
          std::ranges::count_if(maps->time_above, [&](float time) { return time > seconds; });
      area += static_cast<double>(nodes) * maps->spacing * maps->spacing;
    }
    return area;
  };
  listing.add("peak_density_per_m2", greatest(&DensityMaps::peak_density));
  listing.add("time_above_s", greatest(&DensityMaps::time_above));
  listing.add("area_above_m2", area_above_for(0.0));
  const auto after_alarm = [&](Window window) {
    return std::max(
        std::min(window.end, survey.active_duration) - std::max(window.start, survey.alarm), 0.0);
  };
  double moving = after_alarm({0.0, survey.active_duration});
  for (const Window lull : survey.lulls) moving -= after_alarm(lull);
  listing.add("congested_area_m2", area_above_for(kSignificant * moving));
}

}  // namespace

std::vector<Figure> figures_of(const Survey& survey) {
  TravelTotals everybody;
  std::vector<TravelTotals> groups(survey.groups.size());
  for (const PersonSurvey& person : survey.people) {
    everybody.include(person);
    if (person.group) groups[*person.group].include(person);
  }
  std::vector<Figure> figures;
  everybody.list({"run", "", figures}, survey.alarm, survey.remaining);
  for (size_t i = 0; i < groups.size(); ++i)
    groups[i].list({"group", survey.groups[i], figures}, survey.alarm,
                   i < survey.remaining_by_group.size() ? survey.remaining_by_group[i] : 0);
  for (const ExitSurvey& exit : survey.exits) list_exit(exit, {"exit", exit.name, figures});
  for (const LineSurvey& line : survey.lines)
    list_line(line.measures, {"line", line.name, figures});
  for (const AreaSurvey& area : survey.areas) list_area(area, survey, {"area", area.name, figures});
  std::vector<const DensityMaps*> maps;
  for (const LevelSurvey& level : survey.levels) {
    const Listing listing(level.kind, level.name, figures);
    listing.add("cleared_s", level.cleared
                                 ? FigureValue(std::max(*level.cleared - survey.alarm, 0.0))
                                 : std::nullopt);
    list_maps({maps.emplace_back(&level.maps)}, survey, listing);
  }
  if (maps.empty()) maps.push_back(&survey.maps);
  list_maps(maps, survey, {"map", "", figures});
  return figures;
}

}  // namespace vrimmel
