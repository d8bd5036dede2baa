// The CSV files of a study. Every row begins with its variant's number and values.
#pragma once

#include <array>

#include "files/output_file.hpp"
#include "study/results.hpp"

namespace vrimmel {

inline constexpr std::array<std::string_view, 6> kStudyTableNames{
    "runs.csv", "figures.csv", "stuck.csv", "summary.csv", "curves.csv", "maps.csv"};
inline constexpr std::string_view kReportName = "report.html";

class StudyTables {
 public:
  StudyTables(const std::filesystem::path& folder, const Design& design);

  /// `variant` counts from 0.
  void add_run(std::size_t variant, const RunRecord& record);
  void add_failure(std::size_t variant, const FailedRun& failure);
  void add_results(std::size_t variant, const VariantResults& results);

  /// Until this call, the tables of an earlier study stay as they are.
  void commit();

 private:
  class Table {
   public:
    Table(const std::filesystem::path& file, const Design& design, std::string_view columns);

    void add_row(std::string_view variant_cells, std::string_view cells);
    void commit();

   private:
    OutputFile file_;
    std::string unwritten_;
  };

  const Design& design_;
  std::vector<std::string> variant_cells_;
  Table runs_;
  Table figures_;
  Table stuck_;
  Table summary_;
  Table curves_;
  Table maps_;
};

}  // namespace vrimmel
