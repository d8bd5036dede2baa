#pragma once

#include <type_traits>

#include "core/fields.hpp"
#include "core/lane.hpp"

namespace vrimmel {

template <class T>
struct Pair {
  T x;
  T y;

  VRIMMEL_FIELDS(x, y)
};

/// A short offset in metres, a velocity or a direction. Never a position: see `Point`.
using Vec2 = Pair<float>;

template <class T>
VRIMMEL_HD Pair<T> operator+(Pair<T> a, Pair<T> b) {
  return {a.x + b.x, a.y + b.y};
}
template <class T>
VRIMMEL_HD Pair<T> operator-(Pair<T> a, Pair<T> b) {
  return {a.x - b.x, a.y - b.y};
}
template <class T>
VRIMMEL_HD Pair<T> operator-(Pair<T> a) {
  return {-a.x, -a.y};
}
template <class T>
VRIMMEL_HD Pair<T> operator*(Pair<T> a, std::type_identity_t<T> factor) {
  return {a.x * factor, a.y * factor};
}
template <class T>
VRIMMEL_HD auto operator==(Pair<T> a, Pair<T> b) {
  return a.x == b.x && a.y == b.y;
}
template <class T>
VRIMMEL_HD T dot(Pair<T> a, Pair<T> b) {
  return a.x * b.x + a.y * b.y;
}
/// Positive when `b` points to the left of `a`.
template <class T>
VRIMMEL_HD T cross(Pair<T> a, Pair<T> b) {
  return a.x * b.y - a.y * b.x;
}
template <class T>
VRIMMEL_HD Pair<T> left_of(Pair<T> a) {
  return {-a.y, a.x};
}
template <class F>
VRIMMEL_HD F length(Pair<F> a) {
  return square_root(dot(a, a));
}
template <class Mask, class T>
VRIMMEL_HD Pair<T> select(Mask mask, Pair<T> yes, Pair<T> no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
}

/// Keeps a division harmless where the divisor is zero; far below any length in a scene.
inline constexpr float kTiny = 1e-12F;

/// The zero vector stays zero.
template <class F>
VRIMMEL_HD Pair<F> unit(Pair<F> a) {
  return a * (1.0F / greater(length(a), F(kTiny)));
}

template <class F>
VRIMMEL_HD Pair<F> limited(Pair<F> a, std::type_identity_t<F> greatest_length) {
  const F size = length(a);
  return select(size > greatest_length, a * (greatest_length / greater(size, F(kTiny))), a);
}

/// Rotates `local` into world axes. It is given along and to the left of the unit vector `axis`.
template <class F>
VRIMMEL_HD Pair<F> out_of_frame(Pair<F> axis, Pair<F> local) {
  return axis * local.x + left_of(axis) * local.y;
}
template <class F>
VRIMMEL_HD Pair<F> into_frame(Pair<F> axis, Pair<F> a) {
  return {dot(axis, a), cross(axis, a)};
}

}  // namespace vrimmel
