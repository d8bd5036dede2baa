// A scenario as the tables and keys of its file, for programs that build or change one and save it.
#pragma once

#include "vrimmel/scenario.hpp"

namespace vrimmel {

struct DocumentEntry;

/// Any value that a scenario's file can hold.
struct DocumentValue {
  using List = std::vector<DocumentValue>;
  using Table = std::vector<DocumentEntry>;

  std::variant<bool, std::int64_t, double, std::string, List, Table> value;
};

struct DocumentEntry {
  std::string key;
  DocumentValue value;
};

struct ScenarioDocument {
  /// The initial TOML text, if any. Messages refer to its line numbers.
  std::string text = {};
  /// Names the text in messages. Other files are looked for beside it.
  std::filesystem::path file = "scenario";
  /// Tables that are appended to a list, as by [[exit]] or [[measure.line]].
  DocumentValue::Table additions = {};
  /// Values applied last, with dotted keys such as "group.visitors.speed".
  DocumentValue::Table overrides = {};
  StartTables starts = {};
};

// All of these throw InputError.

ScenarioDocument read_document(const std::filesystem::path& file);

/// The scenario may have no agents in it.
Scenario scenario_of(const ScenarioDocument& document);

/// All tables, with the additions and the overrides applied.
DocumentValue tables_of(const ScenarioDocument& document);

/// Writes a file that loads as the same scenario. Paths of other files are made relative to it, and
/// each table of starts is written beside it as NAME.starts-N.csv, with an N that is free. Comments
/// are lost, so a file that this process has read is never replaced.
void save_document(const ScenarioDocument& document, const std::filesystem::path& file);

}  // namespace vrimmel
