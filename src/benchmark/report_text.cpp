#include <fmt/format.h>

#include <algorithm>

#include "benchmark/report.hpp"
#include "files/csv.hpp"

namespace vrimmel::benchmark {
namespace {

using Row = std::vector<std::string>;

/// Formats a table. The second column is left-aligned, and the others right-aligned.
std::string aligned(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      text += i == 1 ? fmt::format("  {:<{}}", row[i], widths[i])
                     : fmt::format("{:>{}}", row[i], widths[i] + (i == 0 ? 0 : 2));
    }
    text += '\n';
  }
  return text;
}

std::string milliseconds(double seconds) {
  return fmt::format("{:.{}f}", 1e3 * seconds, seconds < 0.01 ? 3 : 1);
}

std::string table_of_steps(const Report& report) {
  const bool copies = std::ranges::any_of(
      report.measurements, [](const Measurement& one) { return one.with_frames.has_value(); });
  const bool compares = report.labels().size() > 1;
  const bool some_are_absent = std::ranges::any_of(
      report.measurements, [](const Measurement& one) { return one.present < 0.99 * one.agents; });
  std::vector<Row> rows{{"agents", "backend", "ms/step", "(range)", "M agent-steps/s"}};
  if (some_are_absent) rows.back().emplace_back("present");
  if (copies) rows.back().emplace_back("ms with frames");
  if (compares) rows.back().emplace_back("speed-up");
  rows.back().insert(rows.back().end(), {"B/agent", "peak MB", "state hash"});
  for (const Measurement& one : report.measurements) {
    Row& row = rows.emplace_back(Row{
        std::to_string(one.agents), one.label(), milliseconds(one.step.median),
        fmt::format("({} to {})", milliseconds(one.step.least), milliseconds(one.step.greatest)),
        fmt::format("{:.2f}", one.agent_steps_per_second() / 1e6)});
    const Measurement* reference = report.reference_for(one);
    if (some_are_absent) row.push_back(fmt::format("{:.0f}", one.present));
    if (copies) row.push_back(one.with_frames ? milliseconds(one.with_frames->median) : "");
    if (compares)
      row.push_back(reference != nullptr
                        ? fmt::format("{:.3g}", reference->step.median / one.step.median)
                        : "");
    row.insert(row.end(), {std::to_string(one.backend_bytes / one.agents),
                           fmt::format("{:.0f}", one.peak_host_bytes / 1e6),
                           fmt::format("{:016x}", one.state_hash)});
  }
  return aligned(rows);
}

/// Omits passes that take under 0.5% of the step in every measurement.
std::string table_of_passes(const Report& report) {
  std::vector<Row> rows{{"agents", "backend"}};
  for (const Measurement& one : report.measurements)
    rows.push_back({std::to_string(one.agents), one.label()});
  for (size_t pass = 0; pass < report.measurements.front().passes.size(); ++pass) {
    const auto matters = [&](const Measurement& one) {
      return one.passes[pass].seconds >= 0.005 * one.step.median;
    };
    if (std::ranges::none_of(report.measurements, matters)) continue;
    rows.front().push_back(report.measurements.front().passes[pass].name);
    for (size_t i = 0; i < report.measurements.size(); ++i)
      rows[i + 1].push_back(milliseconds(report.measurements[i].passes[pass].seconds));
  }
  return aligned(rows);
}

std::string verdict_on(const Report& report, const std::string& label, const Crossing& crossing) {
  const std::string first = report.labels().front();
  if (crossing.kind == Crossing::Kind::within_spread)
    return fmt::format("{} and {} differ by no more than their own runs do.\n", label, first);
  if (crossing.kind == Crossing::Kind::crosses)
    return fmt::format("{} overtakes {} at about {} agents.\n", label, first,
                       short_count(crossing.agents));
  return crossing.kind == Crossing::Kind::faster_throughout
             ? fmt::format("{} is faster than {} at every size measured.\n", label, first)
             : fmt::format("{} is no faster than {} at the largest size that both ran.\n", label,
                           first);
}

}  // namespace

std::string short_count(double count) {
  const double unit = count >= 0.995e6 ? 1e6 : count >= 0.995e3 ? 1e3 : 1.0;
  const double rounded = std::stod(fmt::format("{:.2g}", count / unit));
  return fmt::format("{}{}", rounded, unit == 1e6 ? "M" : unit == 1e3 ? "k" : "");
}

std::string heading_of(const Report& report) {
  const Method& method = report.method;
  return fmt::format(
      "{}{}{}, model {}: steps {} to {}, median of {} {}",
      method.worlds > 0 ? fmt::format("a batch of {} worlds of ", method.worlds) : "",
      report.workload, report.density ? fmt::format(" at {} per m2", *report.density) : "",
      vrimmel::name_of(report.measurements.front().model), method.warm_up + 1,
      method.warm_up + method.steps, method.repeats, method.repeats == 1 ? "run" : "runs");
}

std::string hardware_of(const Report& report, const Measurement& measurement) {
  return measurement.backend == "cuda"
             ? measurement.hardware
             : fmt::format("{}, {}", report.processor, measurement.hardware);
}

std::string as_text(const Report& report) {
  std::string text = heading_of(report) + '\n';
  for (const std::string& label : report.labels())
    text += fmt::format("{}: {}\n", label, hardware_of(report, report.series(label).front()));
  text += '\n' + table_of_steps(report);
  if (report.method.worlds == 0) text += "\nPasses, in ms\n" + table_of_passes(report);
  if (report.labels().size() == 1) return text;

  text += '\n';
  for (const std::string& label : report.labels()) {
    if (const std::optional<Crossing> crossing = crossing_of(report, label))
      text += verdict_on(report, label, *crossing);
  }
  if (report.disagreements().empty())
    text += "At each size all ended in the same state, so they did the same work.\n";
  return text;
}

std::string as_csv(const Report& report) {
  std::string text =
      "workload,agents,present,backend,search,hardware,ms_per_step,ms_per_step_min,ms_per_step_max,"
      "ms_per_step_with_frames,agent_steps_per_s,backend_memory_mb,peak_host_memory_mb,state_hash";
  for (const PassTime& pass : report.measurements.front().passes)
    text += fmt::format(",{}_ms", pass.name);
  for (const Measurement& one : report.measurements) {
    text += fmt::format("\n{},{},{},{},{},{}", csv_text(report.workload), one.agents, one.present,
                        one.backend, name_of(one.search), csv_text(hardware_of(report, one)));
    for (const std::optional<double> value : std::initializer_list<std::optional<double>>{
             1e3 * one.step.median, 1e3 * one.step.least, 1e3 * one.step.greatest,
             one.with_frames ? std::optional(1e3 * one.with_frames->median) : std::nullopt,
             one.agent_steps_per_second(), static_cast<double>(one.backend_bytes) / 1e6,
             one.peak_host_bytes / 1e6})
      text += ',' + csv_number(value);
    text += fmt::format(",{:016x}", one.state_hash);
    for (const PassTime& pass : one.passes) text += ',' + csv_number(1e3 * pass.seconds);
  }
  return text + '\n';
}

}  // namespace vrimmel::benchmark
