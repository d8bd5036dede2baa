// A shape in a scenario: WKT text, the name of a file, or a table of a file and its options.
#pragma once

#include "plans/reader.hpp"
#include "scenario/toml_section.hpp"

namespace vrimmel {

/// The value of a table's key `floor`, or nothing.
std::string floor_in(const Entry& table);

/// All calls throw InputError.
class ShapeReader {
 public:
  /// Notes in `scenario` which files it reads, and what it made of them.
  ShapeReader(Scenario& scenario, std::filesystem::path folder)
      : scenario_(scenario), folder_(std::move(folder)) {}

  /// `[geometry]`, which comes before all other shapes.
  void read_geometry(const Entry& table);
  void read_floor(const Entry& table, Floor& floor);
  /// Read the key `area` or `line` of a table, together with its `floor`.
  Area area_in(const Entry& table, plans::Purpose purpose = plans::Purpose::area);
  Line line_in(const Entry& table);
  Area area(const Entry& entry, plans::Purpose purpose = plans::Purpose::area);
  Line line(const Entry& entry);

  const PlanReading& reading() const { return reader_.reading(); }

 private:
  plans::Source source_in(const Entry& entry);
  /// Returns the scale, if the plan is a map or an image.
  std::optional<double> read_ground(const Entry& table, Area& walkable,
                                    std::vector<Area>& obstacles);

  Scenario& scenario_;
  std::filesystem::path folder_;
  plans::Reader reader_;
  std::optional<double> scale_;
};

}  // namespace vrimmel
