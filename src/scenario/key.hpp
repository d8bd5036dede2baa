// The declaration of one member of a scenario: its key in a file, its range, and whether it is in
// the fingerprint. keys.hpp has the declarations.
#pragma once

#include <array>
#include <span>
#include <tuple>

#include "scenario/limits.hpp"
#include "vrimmel/distribution.hpp"

namespace vrimmel {

template <class Owner, class Value, bool kIsRead, bool kIsInFingerprint = true>
struct Key {
  /// Whether read_keys() reads it. If not, the reader of its table does.
  static constexpr bool kReadsItself = kIsRead;
  static constexpr bool kIsHashed = kIsInFingerprint;

  Value Owner::* member;
  std::array<std::string_view, 3> names = {};  ///< The keys in a file that give it, if any.
  std::optional<Range> range = {};
  std::span<const std::string_view> choices = {};  ///< An enumeration's names, in its order.
  std::span<const Preset> presets = {};            ///< A distribution's named presets.
  std::string_view example = {};                   ///< If it has one, the key is required.
  bool is_added_later = false;

  Key within(Range limits) const { return with(&Key::range, limits); }
  Key one_of(std::span<const std::string_view> all) const { return with(&Key::choices, all); }
  Key or_preset(std::span<const Preset> all) const { return with(&Key::presets, all); }
  /// Makes the key required. `text` completes the error message "Add ...".
  Key required(std::string_view text) const { return with(&Key::example, text); }
  /// The member is in the fingerprint only where it differs from its default.
  Key added_later() const { return with(&Key::is_added_later, true); }
  /// For a member that serves messages, or that follows from others.
  Key<Owner, Value, kIsRead, false> not_in_fingerprint() const {
    return {member, names, range, choices, presets, example};
  }

  template <class Field, class Given>
  Key with(Field Key::* field, Given value) const {
    Key changed = *this;
    changed.*field = value;
    return changed;
  }
};

/// A member that is read from the key of that name, by its type.
template <class Owner, class Value>
Key<Owner, Value, true> key(Value Owner::* member, std::string_view name) {
  return {member, {name}};
}

/// A member that the reader of its table fills itself, from the keys that are named here, if any.
template <class Owner, class Value, class... Names>
Key<Owner, Value, false> custom(Value Owner::* member, Names... names) {
  return {member, {names...}};
}

/// Takes a declaration for every member of a struct, in their order.
template <class Owner, class... Values, bool... kIsRead, bool... kIsInFingerprint>
auto keys(Key<Owner, Values, kIsRead, kIsInFingerprint>... all) {
  static_assert(
      requires { Owner{std::declval<Values>()...}; }, "the keys are not in the members' order");
  static_assert(!requires { Owner{std::declval<Values>()..., {}}; }, "a member has no key");
  return std::tuple(all...);
}

/// Picks the overload of keys_of() for a struct.
template <class T>
struct Of {};

/// Calls `visit` with each key of the struct.
template <class T, class Visit>
void for_each_key(Visit&& visit) {
  static const auto kKeys = keys_of(Of<T>{});
  std::apply([&](const auto&... all) { (visit(all), ...); }, kKeys);
}

}  // namespace vrimmel
