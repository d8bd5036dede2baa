// Code shared by vrimmel, vrimmel-view and vrimmel-render.
#pragma once

#include <filesystem>
#include <functional>
#include <variant>

#include "cli/commands.hpp"
#include "files/text_file.hpp"
#include "plans/source.hpp"
#include "simulation/protection.hpp"

namespace vrimmel::cli {

/// The parsed command's options, or an Outcome if the arguments asked for help or no command.
using Command = std::variant<Outcome, RunOptions, CheckOptions, InitOptions, PathOptions,
                             MeasureOptions, ExportOptions, ViewOptions, RenderOptions,
                             StudyOptions, BenchOptions, SelftestOptions>;

/// Throws InputError.
Command parse_arguments(int argc, char** argv);

/// Turns what `work` returns or throws into an exit status, with a message.
int exit_status_of(const std::function<Outcome()>& work);

/// The main() of a helper program that serves a single `vrimmel` command.
template <class Options>
int run_as(const std::string& name, int argc, char** argv, Outcome (*work)(const Options&)) {
  return exit_status_of([&] {
    const Command command = parse_arguments(argc, argv);
    if (const auto* outcome = std::get_if<Outcome>(&command)) return *outcome;
    if (const auto* options = std::get_if<Options>(&command)) return work(*options);
    throw InputError("this program only serves `vrimmel " + name + "`. Run that");
  });
}

/// The first signal only sets a flag, so that a command can remove its unfinished files. Another
/// signal 2 s or more later ends the process.
void catch_interrupts();
bool is_interrupted();
void stop_if_interrupted();

void print_warnings(const std::vector<std::string>& warnings);

/// The plan named by a command's positional argument, with the reading options from its flags.
plans::Source plan_given_as(const std::string& given, const PlanOptions& flags);

/// Throws InputError if any plan-reading flag is set. For commands that were given a scenario.
void refuse_plan_flags(const PlanOptions& flags);

/// Reads the plan given with `--plan`, and prints its warnings.
std::optional<Area> plan_of_trajectory(const std::optional<std::string>& given);

Scenario load_with_seed(const std::string& file, std::vector<std::string> overrides,
                        const std::optional<std::string>& seed);

}  // namespace vrimmel::cli
