// Runs a scenario and writes its trajectory: run_a_file SCENARIO.toml OUT.sqlite
#include <iostream>

#include <vrimmel/vrimmel.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw vrimmel::InputError("usage: run_a_file SCENARIO.toml OUT.sqlite");
  vrimmel::Simulation simulation(vrimmel::load_scenario(argv[1]));
  vrimmel::Recording recording(simulation, argv[2], 10.0);
  const vrimmel::Tally tally = recording.run();
  recording.finish();
  std::cout << tally.arrived << " of " << tally.agents << " arrived in " << tally.time << " s\n";
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
