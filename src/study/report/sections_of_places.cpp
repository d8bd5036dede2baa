#include <fmt/format.h>

#include "study/report/heat_map.hpp"
#include "study/report/sections.hpp"

namespace vrimmel::report {
namespace {

/// Long plans get the page's whole width, and many pictures get less each.
size_t columns_for(const Subject& subject, size_t pictures) {
  const Coordinates size = subject.sketches.front().bounds.size();
  if (size.x > 4.0 * size.y) return 1;
  if (pictures > 6 && size.x < 2.0 * size.y) return 3;
  return pictures > 1 ? 2 : 1;
}

std::string plan_svg(const Sketch& sketch, size_t columns) {
  PlanPicture picture(sketch, columns);
  picture.add_features();
  picture.add_names();
  return picture.svg("The plan");
}

std::string plan_legend(const Subject& subject) {
  std::vector<std::string_view> seen;
  std::string html;
  for (const Sketch& sketch : subject.sketches) {
    for (const Feature& feature : sketch.features) {
      if (std::ranges::find(seen, feature.style) != seen.end()) continue;
      seen.push_back(feature.style);
      html += fmt::format("<small>{} {}</small>", swatch(feature), feature.title);
    }
  }
  return html.empty() ? "" : fmt::format("<div class=\"legend\">{}</div>\n", html);
}

/// Groups the variants by a key, so that what several have in common is shown once.
class Groups {
 public:
  struct Group {
    std::string key;
    std::vector<size_t> variants;
  };

  void add(std::string key, size_t variant) {
    const auto found = std::ranges::find(groups_, key, &Group::key);
    if (found == groups_.end()) {
      groups_.push_back({std::move(key), {variant}});
    } else {
      found->variants.push_back(variant);
    }
  }

  const std::vector<Group>& all() const { return groups_; }

  static std::string badges_of(const Group& group) {
    std::string html;
    for (const size_t variant : group.variants) html += badge(variant) + ' ';
    return html;
  }

 private:
  std::vector<Group> groups_;
};

std::string timetables(const Subject& subject) {
  Groups rules;
  for (size_t i = 0; i < subject.sketches.size(); ++i) {
    for (const Feature& feature : subject.sketches[i].features) {
      if (feature.remark.empty()) continue;
      rules.add(fmt::format("{} <b>{}</b>: {}", feature.is_area ? "Exit" : "Door",
                            escaped(feature.name), feature.remark),
                i);
    }
  }
  std::string items;
  for (const Groups::Group& rule : rules.all()) {
    const bool is_in_all = rule.variants.size() == subject.sketches.size();
    items += fmt::format("<li>{}{}</li>\n", rule.key,
                         is_in_all ? "" : ", in " + Groups::badges_of(rule));
  }
  return items.empty() ? "" : "<ul>" + items + "</ul>\n";
}

struct HeatQuantity {
  MapResults VariantResults::* map;
  std::string_view description;
  std::string_view unit;
  std::string_view short_unit;
  std::optional<double> threshold = {};
};

std::string heat_figure(const Subject& subject, size_t variant, const HeatQuantity& quantity,
                        const ColourScale& scale, size_t columns) {
  const MapGrid& grid = subject.results[variant].grid;
  const MapResults& map = subject.results[variant].*quantity.map;
  PlanPicture picture(subject.sketches[variant], columns);
  add_heat(picture, grid, map.mean, scale);
  picture.add_ways_out();
  std::string places;
  size_t number = 0;
  for (const size_t node : worst_nodes(grid, map.mean)) {
    const Position position = grid.position_of(node);
    picture.add_pin(position, ++number);
    places += fmt::format("<li><b>{}{}</b> at {}", fixed(map.mean[node], 1), quantity.short_unit,
                          coordinates(position));
    if (const Feature* near = way_out_near(subject.sketches[variant], position)) {
      places +=
          fmt::format(", by {} “{}”", near->is_area ? "exit" : "door", shortened(near->name, 24));
    }
    if (subject.results[variant].runs > 1) {
      places += fmt::format("; worst run {}", fixed(map.most[node], 1));
    }
    places += "</li>";
  }
  return figure(variant_name(subject.design, variant),
                picture.svg(quantity.description) +
                    (places.empty() ? note("Nowhere.") : "<ol>" + places + "</ol>"));
}

/// Empty if the quantity is zero everywhere.
std::string heat_maps(const Subject& subject, const HeatQuantity& quantity) {
  double highest = 0.0;
  for (const VariantResults& results : subject.results) {
    for (const double value : (results.*quantity.map).mean) highest = std::max(highest, value);
  }
  if (highest == 0.0) return "";
  // With the threshold at most halfway up, a harmless density never looks alarming.
  const ColourScale scale(std::max(highest, 2.0 * quantity.threshold.value_or(0.0)));
  const size_t columns = columns_for(subject, subject.results.size());
  std::string figures;
  for (size_t i = 0; i < subject.results.size(); ++i) {
    if (subject.results[i].runs > 0) figures += heat_figure(subject, i, quantity, scale, columns);
  }
  return scale.legend(quantity.unit, quantity.threshold) + figure_grid(columns, figures);
}

}  // namespace

std::string plan_section(const Subject& subject) {
  Groups plans;
  for (size_t i = 0; i < subject.sketches.size(); ++i)
    plans.add(plan_svg(subject.sketches[i], 1), i);
  const size_t count = plans.all().size();
  const size_t columns = std::min<size_t>(columns_for(subject, count), count > 2 ? 2 : 1);
  std::string figures;
  for (const Groups::Group& plan : plans.all()) {
    const size_t first = plan.variants.front();
    const std::string caption = plan.variants.size() == 1 ? variant_name(subject.design, first)
                                                          : "Variants " + Groups::badges_of(plan);
    figures += figure(count > 1 ? caption : "", plan_svg(subject.sketches[first], columns));
  }
  return paragraph("People can walk wherever the plan is not grey. Coordinates are in metres.") +
         plan_legend(subject) + figure_grid(columns, figures) + timetables(subject);
}

std::string crowding_section(const Subject& subject) {
  const std::optional<double> threshold = subject.common_threshold();
  const std::string peaks = heat_maps(
      subject, {&VariantResults::peak_density, "Peak density", "people per m²", "/m²", threshold});
  if (peaks.empty()) return "";
  const std::string times = heat_maps(
      subject, {&VariantResults::time_above, "Time above the threshold", "seconds", " s"});
  const std::string limit =
      threshold ? fmt::format("{:g} people per m²", *threshold) : "the variant's threshold";
  const std::string_view over_runs = subject.design.seeds > 1 ? ", as the mean over the runs" : "";
  return "<h3>Peak density</h3>\n" +
         paragraph(fmt::format("The highest density that each place reaches in a run{}. The "
                               "numbers mark the worst places.",
                               over_runs)) +
         peaks + fmt::format("<h3>Time above {}</h3>\n", limit) +
         paragraph(times.empty()
                       ? "Nobody is held up at such a density in any run."
                       : fmt::format("How long each place is denser than this{}. People who sit, "
                                     "wait in a waiting area or have arrived are no congestion.",
                                     over_runs)) +
         times;
}

std::string stuck_pictures(const Subject& subject) {
  const size_t count = std::ranges::count_if(
      subject.results, [](const VariantResults& one) { return !one.stuck_runs.empty(); });
  const size_t columns = columns_for(subject, count);
  std::string figures;
  for (size_t i = 0; i < subject.results.size(); ++i) {
    if (subject.results[i].stuck_runs.empty()) continue;
    PlanPicture picture(subject.sketches[i], columns);
    picture.add_ways_out();
    picture.add_dots(subject.results[i].stuck_positions);
    figures += figure(variant_name(subject.design, i), picture.svg("Where people were left"));
  }
  return figure_grid(columns, figures);
}

}  // namespace vrimmel::report
