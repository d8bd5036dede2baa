// Records the scenarios, plans, tables and other inputs that this process has read, so that no
// output overwrites one. OutputFile checks this list, and every writer uses OutputFile.
//
// Trajectories and checkpoints are not recorded: a program may read one and then rewrite it.
#pragma once

#include <filesystem>

namespace vrimmel {

/// Thread-safe. Pipes and devices are ignored.
void remember_input(const std::filesystem::path& file);

/// Also recognizes an input under another path or through a link.
bool is_input(const std::filesystem::path& file);

/// Throws InputError if `output` is an input. A command calls it to fail before its long work.
void refuse_if_input(const std::filesystem::path& output);

}  // namespace vrimmel
