#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <map>

#include "cli/commands.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel::cli {
namespace {

template <class Choice>
void add_choice(CLI::App& command, const std::string& flag, Choice& choice,
                const std::vector<std::pair<std::string, Choice>>& names, const std::string& help) {
  std::vector<std::string> words;
  words.reserve(names.size());
  for (const auto& name : names) words.push_back(name.first);
  const auto choose = [&choice, names](const std::string& given) {
    choice = std::ranges::find(names, given, &std::pair<std::string, Choice>::first)->second;
  };
  command.add_option_function<std::string>(flag, choose, help)
      ->check(CLI::IsMember(words).description(""))
      ->type_name(CLI::detail::join(words, "|"));
}

void add_hardware(CLI::App& command, Hardware& hardware) {
  add_choice(command, "--backend", hardware.backend,
             {{"auto", BackendKind::automatic},
              {"cpu", BackendKind::cpu},
              {"cuda", BackendKind::cuda},
              {"checked", BackendKind::checked}},
             "Where the step runs; auto takes a GPU if there is one");
  command.add_option("--threads", hardware.threads, "CPU threads (default: one per core)")
      ->type_name("N");
  add_choice(command, "--simd", hardware.simd,
             {{"auto", Simd::automatic},
              {"avx512", Simd::avx512},
              {"avx2", Simd::avx2},
              {"baseline", Simd::baseline}},
             "The CPU's instruction set; auto takes the widest");
}

void add_overrides(CLI::App& command, std::vector<std::string>& overrides) {
  command.add_option("--set", overrides, "Override a value, as in group.visitors.speed=1.0")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
  CLI::App* command = app.add_subcommand("run", "Simulate a scenario");
  command->add_option("SCENARIO", options.scenario, "A scenario file (TOML)")
      ->required()
      ->type_name("");
  command->add_option("-o,--output", options.output, "Write the trajectory: .txt or .sqlite")
      ->type_name("FILE");
  command->add_option("--fps", options.frames_per_second, "Frames written per second (default: 10)")
      ->type_name("F");
  command
      ->add_option("--summary", options.summary, "Write the outcome as JSON; - for standard output")
      ->type_name("FILE");
  command->add_option("--seed", options.seed, "Override the scenario's seed")->type_name("N");
  add_overrides(*command, options.overrides);
  add_hardware(*command, options.hardware);
  command->footer(
      "The result is the same for any backend, thread count and instruction set.\n\n"
      "Example: vrimmel run data/concert-hall.toml -o hall.sqlite --set simulation.model=orca");
  return command;
}

CLI::App* add_check(CLI::App& app, CheckOptions& options) {
  CLI::App* command =
      app.add_subcommand("check", "Say what a scenario or a plan holds, or what is wrong with it");
  command->add_option("FILE", options.file, "A scenario (.toml) or a plan (WKT)")
      ->required()
      ->type_name("");
  add_overrides(*command, options.overrides);
  command->add_flag("--json", options.json, "Print JSON");
  return command;
}

void add_hints(CLI::App& command, TrajectoryHints& hints) {
  add_choice(
      command, "--unit", hints.unit,
      {{"m", LengthUnit::metres}, {"cm", LengthUnit::centimetres}, {"mm", LengthUnit::millimetres}},
      "The trajectory's unit, if it states none");
  command
      .add_option("--fps", hints.frames_per_second,
                  "The trajectory's frame rate, if it states none")
      ->type_name("F");
}

CLI::App* add_measure(CLI::App& app, MeasureOptions& options) {
  CLI::App* command = app.add_subcommand("measure", "Flow, density and speed in a trajectory");
  command->add_option("TRAJECTORY", options.trajectory, "Text or SQLite, simulated or recorded")
      ->required()
      ->type_name("");
  command->add_option("--line", options.line, "Count the flow across this LINESTRING")
      ->type_name("WKT");
  command->add_option("--area", options.area, "Take density and speed in this POLYGON")
      ->type_name("WKT");
  command
      ->add_option("--window", options.window,
                   "Average over these seconds, counted from the first frame")
      ->delimiter(',')
      ->expected(2)
      ->option_text("T0,T1");
  add_hints(*command, options.hints);
  command->add_flag("--json", options.json, "Print JSON");
  command->footer(
      "Shapes are in metres, as WKT text or the name of a file. The window is by default from the\n"
      "20th to the 80th percentile of crossing times, or everything if there is no line.\n\n"
      "Example: vrimmel measure door.txt --line 'LINESTRING (6 2.5, 6 3.5)'");
  return command;
}

CLI::App* add_bench(CLI::App& app, BenchOptions& options) {
  CLI::App* command = app.add_subcommand("bench", "Time the step on a standard workload");
  command->add_option("WORKLOAD", options.workload, "open-field: people crossing a plain")
      ->required()
      ->check(CLI::IsMember({"open-field"}).description(""))
      ->type_name("");
  command->add_option("--agents", options.agents, "How many (default: 100000)")->type_name("N");
  command->add_option("--density", options.density, "People per square metre (default: 1)")
      ->type_name("D");
  add_choice(*command, "--model", options.model,
             {{"orca", Model::orca}, {"pedestrian", Model::pedestrian}},
             "The walking model (default: orca)");
  command->add_option("--repeats", options.repeats, "Runs, of which the median counts (default: 3)")
      ->check(CLI::Range(1, 1000).description(""))
      ->type_name("N");
  add_hardware(*command, options.hardware);
  command->add_flag("--json", options.json, "Print JSON");
  command->footer("Each run times steps 11 to 20, with everything in the step included.");
  return command;
}

void add_selftest(CLI::App& app, SelftestOptions& options) {
  CLI::App* command =
      app.add_subcommand("selftest", "Check that every backend at hand gives the same bits");
  CLI::Option* scenario = command
                              ->add_option("SCENARIO", options.scenario,
                                           "Compare on this instead of the built-in scenes")
                              ->type_name("");
  command->add_option("--steps", options.steps, "Steps of SCENARIO to compare (default: 200)")
      ->needs(scenario)
      ->check(CLI::Range(1U, 1'000'000'000U).description(""))
      ->type_name("N");
}

Outcome dispatch(int argc, char** argv) {
  CLI::App app("Vrimmel simulates crowds, on the GPU or the CPU. Units are metres and seconds.",
               "vrimmel");
  app.set_version_flag("--version", fmt::format("vrimmel {}", version()));
  app.require_subcommand(0, 1);
  RunOptions run_options;
  CheckOptions check_options;
  MeasureOptions measure_options;
  BenchOptions bench_options;
  SelftestOptions selftest_options;
  const CLI::App* run = add_run(app, run_options);
  const CLI::App* check = add_check(app, check_options);
  const CLI::App* measure = add_measure(app, measure_options);
  const CLI::App* bench = add_bench(app, bench_options);
  add_selftest(app, selftest_options);
  app.footer(
      "Exit status: 0 done; 2 bad input; 3 the time ran out with people short of their goal;\n"
      "1 anything else. `vrimmel COMMAND --help` lists a command's options.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Outcome::done;
  } catch (const CLI::ParseError& error) {
    const auto given = app.get_subcommands();
    throw InputError(fmt::format("{}. See `vrimmel {}--help`", error.what(),
                                 given.empty() ? "" : given.front()->get_name() + ' '));
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return Outcome::bad_input;
  }
  if (run->parsed()) return run_command(run_options);
  if (check->parsed()) return check_command(check_options);
  if (measure->parsed()) return measure_command(measure_options);
  if (bench->parsed()) return bench_command(bench_options);
  return selftest_command(selftest_options);
}

int fail(const char* message, Outcome outcome) {
  std::fprintf(stderr, "error: %s\n", message);
  return static_cast<int>(outcome);
}

}  // namespace
}  // namespace vrimmel::cli

int main(int argc, char** argv) {
  using namespace vrimmel::cli;
  // These become errors of the write that meets them, so that unfinished files are removed.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Outcome outcome = dispatch(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      return fail("cannot write to standard output", Outcome::failed);
    }
    return static_cast<int>(outcome);
  } catch (const vrimmel::InputError& error) {
    return fail(error.what(), Outcome::bad_input);
  } catch (const std::bad_alloc&) {
    return fail("out of memory. Use fewer agents, or a smaller plan", Outcome::failed);
  } catch (const std::exception& error) {
    return fail(error.what(), Outcome::failed);
  }
}
