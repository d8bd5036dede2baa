#include "bindings/conversion.hpp"
#include "vrimmel/measure.hpp"

namespace vrimmel::python {
namespace {

using Path = std::filesystem::path;
using Names = std::vector<std::string>;

auto read(const Path& file, std::optional<double> rate, std::optional<LengthUnit> unit,
          const Names& columns, const std::string& floor) {
  const auto all = std::make_shared<Trajectory>(
      without_gil([&] { return read_trajectory(file, {rate, unit, columns, floor}); }));
  const nb::capsule owner = owner_of(all);
  Names names;
  for (const Floor& level : all->run.levels) names.push_back(level.name);
  return std::tuple(all->frames_per_second, view_of(all->frames, owner), view_of(all->ids, owner),
                    pairs_view_of(all->positions, owner), all->run.plan_wkt,
                    view_of(all->levels, owner), view_of(all->heights, owner), names);
}

auto measure_in(const Path& file, std::optional<double> rate, std::optional<LengthUnit> unit,
                const Names& columns, const std::string& floor,
                const std::optional<std::string>& line, const std::optional<std::string>& area,
                std::optional<std::pair<double, double>> window) {
  MeasureRequest request;
  if (line) request.line = Line{*line, {"line"}};
  if (area) request.area = Area{*area, {"area"}};
  if (window) request.window = Window{window->first, window->second};
  const Measures measures =
      without_gil([&] { return measure(file, request, {rate, unit, columns, floor}); });
  return std::pair(to_json(measures), warnings_of(measures));
}

}  // namespace

void bind_trajectories(nb::module_& module) {
  nb::enum_<LengthUnit>(module, "Unit")
      .value("m", LengthUnit::metres)
      .value("cm", LengthUnit::centimetres)
      .value("mm", LengthUnit::millimetres);
  module.def("read_trajectory", read, "file"_a, "fps"_a.none(), "unit"_a.none(), "columns"_a,
             "floor"_a);
  module.def("measure", measure_in, "file"_a, "fps"_a.none(), "unit"_a.none(), "columns"_a,
             "floor"_a, "line"_a.none(), "area"_a.none(), "window"_a.none());
}

}  // namespace vrimmel::python
