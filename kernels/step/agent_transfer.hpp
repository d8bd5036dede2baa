// Copies agents between the host's records and the executor's columns in chunks, so that no second
// copy of a large crowd is ever held.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "state/agent.hpp"

namespace vrimmel {

template <class T>
using StagedColumn = std::vector<T>;

inline constexpr size_t kAgentsPerTransfer = size_t{1} << 17U;

template <class Executor>
void upload_agents(Executor& executor, std::span<const Agent> records, const AgentViews& columns) {
  AgentColumns<StagedColumn> staged;
  for (size_t first = 0; first < records.size(); first += kAgentsPerTransfer) {
    for (size_t i = first; i < std::min(first + kAgentsPerTransfer, records.size()); ++i) {
      for_each_column([](const char*, auto& column, auto& value) { column.push_back(value); },
                      staged, records[i]);
    }
    for_each_column(
        [&]<class T>(const char*, std::vector<T>& piece, View<T> column) {
          executor.upload(std::span<const T>(piece), column.from(first));
          piece.clear();
        },
        staged, columns);
  }
}

template <class Executor, class Visit>
void download_agents(Executor& executor, const AgentViews& columns, size_t count,
                     const Visit& visit) {
  AgentColumns<StagedColumn> staged;
  for (size_t first = 0; first < count; first += kAgentsPerTransfer) {
    const size_t size = std::min(kAgentsPerTransfer, count - first);
    for_each_column(
        [&]<class T>(const char*, std::vector<T>& piece, View<T> column) {
          piece.resize(size);
          executor.download(View<const T>(column.from(first)), std::span<T>(piece));
        },
        staged, columns);
    for (size_t i = 0; i < size; ++i) {
      Agent agent;
      for_each_column([i](const char*, auto& value, auto& piece) { value = piece[i]; }, agent,
                      staged);
      visit(agent);
    }
  }
}

}  // namespace vrimmel
