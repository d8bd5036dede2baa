#include "simulation/protection.hpp"

#include <fmt/format.h>

#include "files/input_files.hpp"
#include "files/output_file.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel {

namespace fs = std::filesystem;

void protect_inputs(const std::string& output, const std::vector<fs::path>& inputs) {
  refuse_if_input(output);
  for (const fs::path& input : inputs) {
    if (output.empty() || input.empty()) continue;
    std::error_code ignored;
    if (fs::equivalent(output, input, ignored) ||
        fs::absolute(output).lexically_normal() == fs::absolute(input).lexically_normal()) {
      throw InputError(fmt::format(
          "writing {} would replace a file that this run uses. Choose another name", output));
    }
  }
}

void prepare_tables(const fs::path& folder, const std::vector<fs::path>& inputs) {
  for (const std::string_view name : kTableNames) protect_inputs(folder / name, inputs);
  create_folder(folder);
}

void require_checkpoint_or_absent(const std::string& checkpoint) {
  std::error_code ignored;
  if (!fs::is_regular_file(checkpoint, ignored) || fs::is_empty(checkpoint, ignored) ||
      is_checkpoint(checkpoint))
    return;
  throw InputError(
      fmt::format("{} is no checkpoint, so it is kept. Choose another name", checkpoint));
}

}  // namespace vrimmel
