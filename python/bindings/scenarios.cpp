#include "bindings/conversion.hpp"
#include "vrimmel/check.hpp"
#include "vrimmel/document.hpp"

namespace vrimmel::python {
namespace {

struct Starts {
  std::vector<Start> rows;
};

Starts starts_of(const Pairs& positions, const std::optional<Pairs>& goals,
                 const std::map<std::string, Column<double>>& columns) {
  Starts starts;
  for (const Position position : pairs_of<Position>(positions)) starts.rows.push_back({position});
  const auto fill = [&](const auto& values, auto Start::* field) {
    for (size_t row = 0; row < starts.rows.size(); ++row) starts.rows[row].*field = values.at(row);
  };
  if (goals) fill(pairs_of<Position>(*goals), &Start::goal);
  for (const auto& [name, field] :
       {std::pair("speed", &Start::speed), std::pair("radius", &Start::radius),
        std::pair("priority", &Start::priority)}) {
    if (columns.contains(name)) fill(list_of(columns.at(name)), field);
  }
  if (columns.contains("t_start")) fill(list_of(columns.at("t_start")), &Start::time);
  return starts;
}

using Entries = std::vector<std::tuple<std::string, nb::object>>;

/// The Python package has already reduced the value to bool, int, float, str, list and dict.
DocumentValue document_value(nb::handle given) {
  if (nb::isinstance<nb::bool_>(given)) return {nb::cast<bool>(given)};
  if (nb::isinstance<nb::int_>(given)) return {nb::cast<std::int64_t>(given)};
  if (nb::isinstance<nb::float_>(given)) return {nb::cast<double>(given)};
  if (nb::isinstance<nb::str>(given)) return {nb::cast<std::string>(given)};
  if (nb::isinstance<nb::list>(given)) {
    DocumentValue::List items;
    for (const nb::handle item : given) items.push_back(document_value(item));
    return {std::move(items)};
  }
  DocumentValue::Table table;
  for (const auto [key, item] : nb::cast<nb::dict>(given))
    table.push_back({nb::cast<std::string>(key), document_value(item)});
  return {std::move(table)};
}

nb::object python_value(const DocumentValue& given) {
  return std::visit(
      []<class T>(const T& value) -> nb::object {
        if constexpr (std::is_same_v<T, DocumentValue::List>) {
          nb::list items;
          for (const DocumentValue& item : value) items.append(python_value(item));
          return items;
        } else if constexpr (std::is_same_v<T, DocumentValue::Table>) {
          nb::dict table;
          for (const auto& [key, item] : value) table[text_of(key)] = python_value(item);
          return table;
        } else {
          return nb::cast(value);
        }
      },
      given.value);
}

void make_document(ScenarioDocument* place, const nb::bytes& text,
                   const std::filesystem::path& file, const Entries& additions,
                   const Entries& overrides, const std::map<std::string, const Starts*>& starts) {
  ScenarioDocument document{{text.c_str(), text.size()}, file};
  for (const auto& [key, value] : additions)
    document.additions.push_back({key, document_value(value)});
  for (const auto& [key, value] : overrides)
    document.overrides.push_back({key, document_value(value)});
  for (const auto& [name, given] : starts) document.starts[name] = given->rows;
  new (place) ScenarioDocument(std::move(document));
}

}  // namespace

void bind_scenarios(nb::module_& module) {
  const auto unlocked = nb::call_guard<nb::gil_scoped_release>();
  const nb::class_<Starts> opaque(module, "Starts");
  module.def("starts_of", starts_of, "positions"_a, "goals"_a.none(), "columns"_a);
  module.def(
      "read_text",
      [](const std::filesystem::path& file) {
        const std::string text = read_document(file).text;
        return nb::bytes(text.data(), text.size());
      },
      "file"_a);

  nb::class_<PlanReport>(module, "PlanReport")
      .def_ro("area", &PlanReport::area)
      .def_ro("pieces", &PlanReport::pieces)
      .def_ro("triangles", &PlanReport::triangles)
      .def_prop_ro("warnings", [](const PlanReport& report) { return texts_of(report.warnings); });

  nb::class_<Scenario>(module, "Scenario")
      .def(
          "check", [](const Scenario& scenario) { return check(scenario); }, unlocked)
      .def("draw", [](const Scenario& scenario) {
        return text_of(without_gil([&] { return draw_plan(scenario); }));
      });
  nb::class_<ScenarioDocument>(module, "Document")
      .def("__init__", make_document, "text"_a, "file"_a, "additions"_a, "overrides"_a, "starts"_a)
      .def("scenario", scenario_of, unlocked)
      .def("tables",
           [](const ScenarioDocument& document) { return python_value(tables_of(document)); })
      .def("save", save_document, "file"_a, unlocked);
}

}  // namespace vrimmel::python
