#include <fmt/format.h>

#include "check/starter.hpp"
#include "cli/program.hpp"
#include "files/output_file.hpp"

namespace vrimmel::cli {

Outcome init_command(const InitOptions& options) {
  namespace fs = std::filesystem;
  const plans::Source plan = plan_given_as(options.plan, options.reading);
  if (plan.file.empty() || lower_case(plan.file.extension().string()) == ".toml")
    throw InputError("`init` takes the file of a plan. Give one, as in `vrimmel init office.dxf`");
  const fs::path name = options.output.empty() ? plan.file.filename().replace_extension(".toml")
                                               : fs::path(options.output);
  std::optional<OutputFile> file;
  if (name != "-") {
    if (std::error_code ignored; fs::is_regular_file(name, ignored)) {
      throw InputError(
          fmt::format("{} is there already. Remove it, or name another with -o", name.string()));
    }
    file.emplace(name);
  }
  std::vector<std::string> warnings;
  const std::string text =
      starter_for(plan, name.has_parent_path() ? name.parent_path() : ".", warnings);
  print_warnings(warnings);
  if (!file) {
    fmt::print("{}", text);
    return Outcome::done;
  }
  file->write(text);
  file->commit();
  fmt::print("Wrote {}. `vrimmel run` simulates it, and `vrimmel view` shows it.\n", name.string());
  return Outcome::done;
}

}  // namespace vrimmel::cli
