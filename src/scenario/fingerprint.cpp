// Checkpoints and studies store a fingerprint, so a scenario's fingerprint must not change between
// versions. Members are hashed in the order of keys.hpp.
#include <bit>

#include "core/random.hpp"
#include "geometry/wkt.hpp"
#include "scenario/keys.hpp"

namespace vrimmel {
namespace {

/// The key `at` gives a waypoint an octagon around its centre, so the area already tells the
/// centre.
bool is_centre_implied(const Waypoint& waypoint, Position centre) {
  constexpr size_t kPointsOfOctagon = 9;
  const std::vector<Outline> outlines = read_wkt(waypoint.area.wkt);
  if (outlines.size() != 1 || outlines.front().outer.size() != kPointsOfOctagon) return false;
  const Ring& ring = outlines.front().outer;
  return norm((ring[0] + ring[4]) * 0.5 - Coordinates{centre.x, centre.y}) < 1e-6;
}

class Digest {
 public:
  uint64_t value() const { return hash_; }

  template <class T>
    requires requires { keys_of(Of<T>{}); }
  void add(const T& owner) {
    for_each_key<T>([&]<class AnyKey>(const AnyKey& key) {
      if constexpr (AnyKey::kIsHashed) {
        const auto& value = owner.*key.member;
        if (!key.is_added_later) return this->add(value);
        static const T kDefaults{};
        if (of(value) != of(kDefaults.*key.member)) this->each(key.names[0], value);
      }
    });
  }

 private:
  template <class T>
  static uint64_t of(const T& value) {
    Digest digest;
    digest.add(value);
    return digest.value();
  }

  template <class... Values>
  void each(const Values&... values) {
    (add(values), ...);
  }

  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void add(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
      hash_ = hash_with(hash_, std::bit_cast<uint64_t>(static_cast<double>(number)));
    } else {
      hash_ = hash_with(hash_, static_cast<uint64_t>(number));
    }
  }
  void add(char letter) { add(static_cast<unsigned char>(letter)); }
  template <std::ranges::sized_range Items>
  void add(const Items& items) {
    add(items.size());
    for (const auto& item : items) add(item);
  }
  template <class T>
  void add(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class... Kinds>
  void add(const std::variant<Kinds...>& value) {
    add(value.index());
    std::visit([this](const auto& held) { this->add(held); }, value);
  }
  template <class First, class Second>
  void add(const std::pair<First, Second>& pair) {
    each(pair.first, pair.second);
  }
  void add(const Waypoint& waypoint) {
    add<Waypoint>(waypoint);
    if (waypoint.centre && !is_centre_implied(waypoint, *waypoint.centre)) add(waypoint.centre);
  }
  void add(std::monostate /*nothing*/) {}

  uint64_t hash_ = 0;
};

}  // namespace

uint64_t fingerprint(const Scenario& scenario) {
  Digest digest;
  digest.add(scenario);
  return digest.value();
}

}  // namespace vrimmel
