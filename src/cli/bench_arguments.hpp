// The options of `bench`. As with shared_arguments.hpp, only arguments.cpp includes this.
#pragma once

#include "cli/shared_arguments.hpp"

namespace vrimmel::cli {

inline void add_workload_options(CLI::App& command, BenchOptions& options) {
  command
      .add_option("--agents", options.agents, "How many; a list compares sizes (default: 100000)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("N,...");
  command
      .add_option("--density", options.density, "People per square metre (default: 1; 8 if packed)")
      ->type_name("D");
  Names<std::optional<Model>> models;
  for (const Model model :
       {Model::orca, Model::pedestrian, Model::vo, Model::rvo, Model::hrvo, Model::none})
    models.emplace_back(name_of(model), model);
  add_choice(command, "--model", options.model, models,
             "How agents avoid each other (default: the workload's own)");
  add_overrides(command, options.overrides);
}

inline CLI::App* add_bench(CLI::App& app, BenchOptions& options) {
  constexpr std::uint32_t kMostSteps = 100'000'000;
  CLI::App* command =
      app.add_subcommand("bench", "Time the step on each backend, or time the planners");
  command
      ->add_option(
          "WORKLOAD", options.workload,
          "open-field, circle, counterflow, flock, flock-3d, city, city-shortest, scattered, "
          "packed, a scenario file, or mazes for the planners")
      ->required()
      ->type_name("");
  command->add_flag("--sweep", options.sweep,
                    "1,000 to 10 million agents, on the CPU and on the GPU if there is one");
  command
      ->add_option("-o,--output", options.output, "Write table.csv, results.json and plot.svg here")
      ->type_name("DIR");
  add_workload_options(*command, options);
  command->add_option("--warm-up", options.warm_up, "Steps before the timed ones (default: 10)")
      ->check(CLI::Range(0U, kMostSteps).description(""))
      ->type_name("N");
  command->add_option("--steps", options.steps, "Steps to time (default: 10)")
      ->check(CLI::Range(1U, kMostSteps).description(""))
      ->type_name("N");
  command->add_option("--worlds", options.worlds, "Time a batch of N worlds, each of --agents")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N");
  command->add_option("--repeats", options.repeats, "Runs, of which the median counts (default: 3)")
      ->check(CLI::Range(1, 1000).description(""))
      ->type_name("N");
  add_choices(*command, "--backend", options.backends, backend_names(),
              "Where the step runs; a list compares backends");
  add_device(*command, options.device);
  add_processor(*command, options.threads, options.simd);
  add_choices(*command, "--search", options.searches,
              {{"adaptive", NeighbourSearch::adaptive},
               {"uniform", NeighbourSearch::uniform},
               {"brute-force", NeighbourSearch::brute_force}},
              "How neighbours are found; a list compares them (default: adaptive)");
  command
      ->add_option("--sizes", options.sizes, "Of mazes, in rooms across (default: 8,16,32,64,128)")
      ->delimiter(',')
      ->check(CLI::Range(2, 1024).description(""))
      ->option_text("N,...");
  command->add_flag("--json", options.json, "Print JSON");
  command->footer("Example: vrimmel bench open-field --agents 1000,100000 --model pedestrian");
  command->parse_complete_callback([command, &options] {
    const bool is_mazes = options.workload == "mazes";
    for (const char* flag :
         {"--sweep", "--output", "--agents", "--density", "--model", "--set", "--warm-up",
          "--steps", "--backend", "--device", "--threads", "--simd", "--search", "--sizes"}) {
      if (command->count(flag) == 0 || is_mazes == (flag == std::string_view("--sizes"))) continue;
      throw CLI::ValidationError(flag, "it has no use for " + options.workload);
    }
  });
  return command;
}

}  // namespace vrimmel::cli
