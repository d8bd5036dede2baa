#pragma once

#include <array>
#include <string_view>

#include "vrimmel/plan_file.hpp"

namespace vrimmel::plans {

/// In the order of PlanUnit.
inline constexpr std::array<std::string_view, 6> kUnitNames{"m", "cm", "mm", "in", "ft", "degrees"};

/// What a shape is wanted for, which decides what is taken from a file by default.
enum class Purpose : std::uint8_t { plan, exit, start, area, line };

/// A shape as the user specified it: a file or WKT text, with options for reading it.
struct Source {
  /// Whether the options came from command-line flags or from a TOML table.
  enum class Spelling : std::uint8_t { flags, table };

  std::filesystem::path file;  ///< Empty if it is given as text.
  std::string text = {};       ///< WKT, or else the file's name as it was written.
  PlanOptions options = {};
  Location named_at = {};
  Spelling spelling = Spelling::table;

  Location origin() const { return file.empty() ? named_at : Location{file.string()}; }
  InputError error(const std::string& message) const { return {origin(), message}; }

  /// Formats an option in the user's syntax, as a flag or as TOML, for use in a message.
  std::string option(std::string_view key, std::string_view value) const;
  std::string option(std::string_view key, double value) const;
  /// The same for all options that are set in `added`.
  std::string option(const PlanOptions& added) const;
};

/// A file cannot be read without a further option. The message advises the first of the candidates.
struct Undecided : InputError {
  /// `why` ends in a request, such as "Choose", to which ", as in" and an option are added.
  Undecided(const Source& source, std::string why, std::vector<PlanOptions> likeliest_first)
      : InputError(source.error(why + ", as in " + source.option(likeliest_first.front()))),
        cause(std::move(why)),
        candidates(std::move(likeliest_first)) {}

  std::string cause;
  std::vector<PlanOptions> candidates;
};

/// `options`, with those that are set in `added` in place of its own.
PlanOptions with(PlanOptions options, const PlanOptions& added);

/// Throws InputError for a value out of range.
void validate_options(const Source& source);

bool has_any(const PlanOptions& options);

/// Quotes and escapes text as a TOML string.
std::string in_quotes(std::string_view text);

/// The file and options as an inline TOML table, or only the quoted name if there are no options.
std::string as_toml(const std::string& file, const PlanOptions& options);

}  // namespace vrimmel::plans
