#include "cli/completion.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>

namespace vrimmel::cli {
namespace {

constexpr const char* kBash = R"sh(_vrimmel() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _vrimmel vrimmel
)sh";

constexpr const char* kZsh = R"sh(#compdef vrimmel
_vrimmel() {
  local -a found
  found=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#found)); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _vrimmel ]]; then _vrimmel "$@"; else compdef _vrimmel vrimmel; fi
)sh";

/// The choices are read from the option's type name in the help, as in "cpu|cuda".
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  return type.find('|') == std::string::npos ? std::vector<std::string>{}
                                             : CLI::detail::split(type, '|');
}

std::vector<std::string> flags_of(const CLI::App& command) {
  std::vector<std::string> flags;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  for (const CLI::App* group : command.get_subcommands({})) {
    if (group->get_name().empty()) std::ranges::copy(flags_of(*group), std::back_inserter(flags));
  }
  return flags;
}

std::vector<std::string> candidates(const CLI::App& app, std::span<const std::string> words) {
  const bool is_flag = words.back().starts_with('-');
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names.push_back(command->get_name());
    if (words.size() == 1 || words.front() != command->get_name()) continue;
    const std::string& before = words[words.size() - 2];
    const CLI::Option* option =
        before.starts_with('-') ? command->get_option_no_throw(before) : nullptr;
    if (option != nullptr && option->get_items_expected_max() > 0) return choices_of(*option);
    if (is_flag) return flags_of(*command);
    const auto operands = command->get_options(std::mem_fn(&CLI::Option::get_positional));
    return operands.empty() ? std::vector<std::string>{} : choices_of(*operands.front());
  }
  if (words.size() > 1) return {};
  return is_flag ? flags_of(app) : names;
}

}  // namespace

CLI::App* add_completion(CLI::App& app) {
  CLI::App* command = app.add_subcommand("completion", "Print the completion script for a shell");
  const auto print = [](const std::string& shell) {
    std::fputs(shell == "bash" ? kBash : kZsh, stdout);
  };
  command->add_option_function<std::string>("SHELL", print, "The shell")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh"}).description(""))
      ->type_name("bash|zsh");
  command->footer("Example: source <(vrimmel completion bash)");
  return command;
}

std::vector<std::string> completions(const CLI::App& app, std::vector<std::string> words) {
  // Bash cuts "--flag=value" into three words.
  if (words.empty() || words.back() == "=") words.emplace_back();
  std::erase(words, "=");
  std::vector<std::string> found = candidates(app, words);
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(words.back()); });
  return found;
}

}  // namespace vrimmel::cli
