// Shell completion. The scripts query the program, so they always match its options.
#pragma once

#include <span>

#include <CLI/App.hpp>

namespace vrimmel::cli {

/// The flag that the scripts pass, followed by the words up to the cursor.
inline constexpr std::string_view kAskForCompletions = "--complete";

/// Adds the command that prints a shell's script.
CLI::App* add_completion(CLI::App& app);

/// The completions of the last word. If there are none, the shell offers file names.
std::vector<std::string> completions(const CLI::App& app, std::vector<std::string> words);

}  // namespace vrimmel::cli
