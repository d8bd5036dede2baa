#pragma once

#include <map>
#include <memory>

#include "plans/source.hpp"

namespace vrimmel::plans {

// Forward declarations, because the CLI includes this header and cannot see the host's headers.
struct Choice;
struct Conversion;
struct Features;
struct Parts;

/// Reads a plan and then the shapes that belong on it. Those share its projection and, if they are
/// in its file, its unit and level. Each file is parsed once. All calls throw InputError.
class Reader {
 public:
  /// Pass `crs` to read shapes for a plan that was loaded elsewhere.
  explicit Reader(std::string crs = {}) { reading_.crs = std::move(crs); }

  Area plan(const Source& source);
  Area area(const Source& given, Purpose purpose);
  Line line(const Source& given);

  /// The plan, with the exits and sources that its file marks.
  LoadedPlan whole(const Source& source);

  const PlanReading& reading() const { return reading_; }

 private:
  struct Parsed;

  const Parsed& parse(const Source& source);
  Source inheriting(Source source) const;
  Conversion convert(const Features& features, const Choice& choice, const Source& source,
                     Purpose purpose, Parts& parts);
  Area read_shape(const Source& source, Purpose purpose);
  Area read_cells(const Source& source, Purpose purpose);
  void warn(const Source& source, const std::string& message);

  std::map<std::pair<std::filesystem::path, std::optional<double>>, std::shared_ptr<Parsed>> files_;
  std::shared_ptr<Parsed> text_;
  std::optional<Source> plan_;
  PlanReading reading_;
};

}  // namespace vrimmel::plans
