// A crowd inside a loop of your own: people come in waves, and a door opens after 20 seconds.
#include <iostream>

#include <vrimmel/vrimmel.hpp>

int main() try {
  using namespace vrimmel;
  Scenario scenario;
  scenario.walkable = {"POLYGON ((0 0, 30 0, 30 6, 0 6, 0 0))"};
  scenario.exits = {{"end", {"POLYGON ((29 0, 30 0, 30 6, 29 6, 29 0))"}}};
  scenario.doors = {{"gate", {"LINESTRING (15 0, 15 6)"}}};
  Simulation simulation(scenario);

  const std::vector<std::string> gate{"gate"};
  simulation.set_doors(gate, Opening::closed);
  Snapshot crowd;
  for (int second = 0; second < 60; ++second) {
    if (second < 10) simulation.add_agents({{{1, 1}, {1, 3}, {1, 5}}, {ToExits{{"end"}}}});
    if (second == 20) simulation.set_doors(gate, Opening::open);
    advance(simulation, 20);
    simulation.snapshot(crowd);  // Draw crowd.positions here.
    if (second % 10 == 9) std::cout << crowd.time << " s: " << crowd.ids.size() << " inside\n";
  }
  std::cout << simulation.tally().arrived << " of 30 arrived\n";
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
