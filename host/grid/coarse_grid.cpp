#include "grid/coarse_grid.hpp"

namespace vrimmel {

CoarseGrid::CoarseGrid(const Grid& grid, const Moves& moves, int32_t block)
    : parts_(grid.number_parts(block)), least_cost_(moves.least_cost()) {
  struct Sums {
    Coordinates place{};
    double cost = 0.0;
    double cells = 0.0;
    std::vector<uint32_t> beside;
  };
  std::vector<Sums> sums;
  for (uint32_t cell = 0; cell < grid.size(); ++cell) {
    if (!grid.is_free(cell)) continue;
    if (parts_[cell] == sums.size()) sums.emplace_back();
    Sums& part = sums[parts_[cell]];
    part.place = part.place + to_coordinates(grid.cell_of(cell));
    part.cost += grid.cost_of(cell);
    part.cells += 1.0;
    moves.from(cell, [&](uint32_t next, double /*cost*/) {
      if (parts_[next] != parts_[cell] &&
          std::ranges::find(part.beside, parts_[next]) == part.beside.end()) {
        part.beside.push_back(parts_[next]);
      }
    });
  }

  std::vector<Coordinates> centres;
  centres.reserve(sums.size());
  for (const Sums& part : sums) centres.push_back(part.place * (1.0 / part.cells));
  std::vector<Graph::Link> links;
  for (uint32_t from = 0; from < sums.size(); ++from) {
    for (const uint32_t to : sums[from].beside) {
      const double rate =
          0.5 * (sums[from].cost / sums[from].cells + sums[to].cost / sums[to].cells);
      links.push_back({from, to, rate * norm(centres[to] - centres[from])});
    }
  }
  graph_ = Graph(std::move(centres), std::move(links));
}

uint64_t CoarseGrid::find_corridor(uint32_t start, uint32_t goal,
                                   std::vector<bool>& corridor) const {
  Search& search = Search::of_this_thread();
  search.begin(graph_.size(), {});
  const GraphSpace space{graph_, parts_[goal], least_cost_};
  corridor.assign(graph_.size(), false);
  for (const uint32_t part : search.path_to(search.run(space, parts_[start]))) {
    corridor[part] = true;
    for (const Graph::Link& link : graph_.links_from(part)) corridor[link.to] = true;
  }
  return search.expanded();
}

}  // namespace vrimmel
