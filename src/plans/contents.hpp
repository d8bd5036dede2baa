// Describes a file's contents, for messages that ask the user to select from them.
#pragma once

#include "plans/features.hpp"

namespace vrimmel::plans {

struct Contents {
  std::string listing;  ///< As in `the layers "walls" (3 outlines) and "text" (1 line)`.
  std::string example;  ///< A selector for the first entry.
  size_t kinds = 0;     ///< How many layers, parts or sets of properties there are.
};

Contents contents_of(const Chosen& features, Format format);

/// As in "3 outlines, 1 line".
std::string shapes_in(const Chosen& features);

/// Formats a point like "(1.25, 3)", rounded to centimetres.
std::string place_text(Coordinates metres);

}  // namespace vrimmel::plans
