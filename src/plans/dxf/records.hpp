// The structure of an ASCII DXF file. Everything here points into the file's text.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "geometry/coordinate_frame.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel::plans::dxf {

/// A DXF group, which takes two lines of the file: a group code and a value.
struct Group {
  int code;
  std::string_view value;
  std::uint32_t line;
};

/// Thrown with the line, to which read_dxf() adds the file's name.
struct Fault : std::runtime_error {
  Fault(std::uint32_t at, const std::string& message) : std::runtime_error(message), line(at) {}
  std::uint32_t line;
};

double number_in(const Group& group);

/// A range of an entity's groups, with look-up by group code.
struct Groups {
  std::span<const Group> all;

  const Group* find(int code) const;
  double number(int code, double otherwise = 0.0) const;
  /// An unsigned integer, for flags and counts.
  unsigned whole(int code, unsigned otherwise = 0) const;
  std::string_view text(int code) const;
  /// Reads x from group `code`, and y from group `code` + 10.
  Coordinates point(int code) const { return {number(code), number(code + 10)}; }
  std::vector<double> numbers(int code) const;
  std::vector<Coordinates> points(int code) const;

  /// The groups before the first one with that code.
  Groups before(int code) const;
  /// Splits into parts that each begin with a group of that code.
  std::vector<Groups> split_at(int code) const;
};

/// An entity is kept as text, which takes a tenth of the memory of its parsed groups.
struct Entity {
  std::string_view type;
  std::string_view body;  ///< For a POLYLINE, with its vertices.
  std::uint32_t line;

  std::vector<Group> groups() const;
};

struct Block {
  Coordinates base{0.0, 0.0};
  bool is_external = false;
  std::vector<Entity> entities;
  std::string_view path = {};  ///< Of an external reference.
};

struct Records {
  std::optional<double> metres_per_unit;
  std::map<std::string, Block> blocks;  ///< By name, case folded.
  std::vector<Entity> entities;
  std::set<std::string> hidden_layers;  ///< Frozen or switched off; case folded.
  std::set<std::string> frozen_layers;  ///< These also hide all that their blocks hold.
  bool has_clipping = false;
};

Records records_in(std::string_view text);

/// Resolves the \U+XXXX with which older files write letters outside their code page.
std::string unescaped(std::string_view name);

}  // namespace vrimmel::plans::dxf
