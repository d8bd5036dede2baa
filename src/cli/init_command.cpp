#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "check/starter.hpp"
#include "cli/program.hpp"
#include "files/output_file.hpp"

namespace vrimmel::cli {
namespace {

namespace fs = std::filesystem;

/// Whether the file is an IFC model or a geometry of JuPedSim.
bool is_building(const fs::path& file) {
  const std::string kind = lower_case(file.extension().string());
  if (kind != ".xml") return kind == ".ifc" || kind == ".ifczip";
  return read_text_file(file).substr(0, 4096).find("<geometry") != std::string::npos;
}

/// IfcOpenShell is a Python package, so a script beside this program takes over.
[[noreturn]] void init_from_building(std::string model, std::string output) {
  const char* chosen = std::getenv("VRIMMEL_PYTHON");
  std::string python = chosen != nullptr ? chosen : "python3";
  std::string no_bytecode = "-B";
  std::string script =
      fs::read_symlink("/proc/self/exe").replace_filename("importers/init_building.py");
  std::array arguments{python.data(), no_bytecode.data(), script.data(),
                       model.data(),  output.data(),      static_cast<char*>(nullptr)};
  execvp(python.c_str(), arguments.data());
  throw std::system_error(
      errno, std::generic_category(),
      fmt::format("reading a building needs Python, but {} cannot be started", python));
}

}  // namespace

Outcome init_command(const InitOptions& options) {
  const plans::Source plan = plan_given_as(options.plan, options.reading);
  if (plan.file.empty() || lower_case(plan.file.extension().string()) == ".toml")
    throw InputError("`init` takes the file of a plan. Give one, as in `vrimmel init office.dxf`");
  const fs::path name = options.output.empty() ? plan.file.filename().replace_extension(".toml")
                                               : fs::path(options.output);
  if (std::error_code ignored; name != "-" && fs::is_regular_file(name, ignored)) {
    throw InputError(
        fmt::format("{} is there already. Remove it, or name another with -o", name.string()));
  }
  if (is_building(plan.file)) {
    if (plans::has_any(options.reading))
      throw InputError("the options of a plan do not apply to a building. Leave them out");
    init_from_building(plan.file, name);
  }
  std::optional<OutputFile> file;
  if (name != "-") file.emplace(name);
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
