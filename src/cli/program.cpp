#include "cli/program.hpp"

#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <ctime>

#include "plans/reader.hpp"
#include "scenario/given_shape.hpp"

namespace vrimmel::cli {
namespace {

std::atomic<std::time_t> interrupted_at = 0;

/// Rewrites the setting names in a library message as the matching command-line flags.
std::string with_flags(std::string message) {
  const auto replace = [&message](const std::string& words, const std::string& flag) {
    for (size_t at = message.find(words); at != std::string::npos; at = message.find(words, at))
      message.replace(at, words.size(), flag);
  };
  for (const std::string name :
       {"backend", "columns", "fps", "plan", "rate", "seeds", "simd", "to", "unit"}) {
    replace("the setting " + name + " =", "--" + name);
    replace("the setting " + name, "--" + name);
  }
  replace("the setting first_seed", "--seed");
  replace("the setting warm_up", "--warm-up");
  replace("the sweep ", "--vary ");
  replace("the override ", "--set ");
  replace("an override", "--set");
  return message;
}

int fail(const char* message, Outcome outcome) {
  std::fprintf(stderr, "error: %s\n", with_flags(message).c_str());
  return static_cast<int>(outcome);
}

}  // namespace

int exit_status_of(const std::function<Outcome()>& work) {
  // When these are ignored, the write fails instead, so unfinished files are still removed.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Outcome outcome = work();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      return fail("cannot write to standard output", Outcome::failed);
    }
    return static_cast<int>(outcome);
  } catch (const InputError& error) {
    return fail(error.what(), Outcome::bad_input);
  } catch (const std::bad_alloc&) {
    return fail("out of memory. Use fewer agents, or a smaller plan", Outcome::failed);
  } catch (const std::exception& error) {
    return fail(error.what(), Outcome::failed);
  }
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto note = [](int caught) {
      const std::time_t now = std::time(nullptr);
      if (interrupted_at == 0) interrupted_at = now;
      // `timeout` sends two signals in quick succession, which must not force an exit.
      if (now - interrupted_at < 2) return;
      std::signal(caught, SIG_DFL);
      std::raise(caught);
    };
    if (std::signal(signal, note) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
}

bool is_interrupted() {
  return interrupted_at != 0;
}

void stop_if_interrupted() {
  if (is_interrupted()) throw std::runtime_error("interrupted; no unfinished file is left");
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings)
    fmt::print(stderr, "warning: {}\n", with_flags(warning));
}

plans::Source plan_given_as(const std::string& given, const PlanOptions& flags) {
  plans::Source source = shape_given_as(given, "");
  if (plans::has_any(source.options)) {
    if (!plans::has_any(flags)) return source;
    throw InputError("the plan has options both in a table and as flags. Give them in one way");
  }
  source.options = flags;
  source.spelling = plans::Source::Spelling::flags;
  return source;
}

void refuse_plan_flags(const PlanOptions& flags) {
  if (!plans::has_any(flags)) return;
  throw InputError("a scenario says itself how its plan is read. Write there: walkable = " +
                   plans::as_toml("FILE", flags));
}

std::optional<Area> plan_of_trajectory(const std::optional<std::string>& given) {
  if (!given) return std::nullopt;
  plans::Reader reader;
  Area plan = reader.plan(shape_given_as(*given, "--plan"));
  print_warnings(reader.reading().warnings);
  return plan;
}

Scenario load_with_seed(const std::string& file, std::vector<std::string> overrides,
                        const std::optional<std::string>& seed) {
  if (seed) overrides.push_back("simulation.seed=" + *seed);
  return load_scenario(file, overrides);
}

}  // namespace vrimmel::cli
