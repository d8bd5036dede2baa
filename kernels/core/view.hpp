#pragma once

#include <type_traits>

#include "core/portable.hpp"

namespace vrimmel {

/// Defined by the `checked` backend, the only build that calls it.
[[noreturn]] void report_index_out_of_range(size_t index, size_t size);

/// Says that a pointer is into the memory of the processor that will use the view.
struct ResidentMemory {};

/// An array that a kernel may touch. No pointer, span or vector converts to it, so host memory
/// cannot reach a GPU kernel by accident: a step gets its views from its executor's buffers.
template <class T>
class View {
 public:
  View() = default;
  VRIMMEL_HD View(ResidentMemory /*unused*/, T* data, size_t size) : data_(data), size_(size) {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  VRIMMEL_HD View(View<Mutable> other) : data_(other.data()), size_(other.size()) {}

  VRIMMEL_HD T& operator[](size_t index) const {
#ifdef VRIMMEL_CHECKED_DEVICE
    if (index >= size_) report_index_out_of_range(index, size_);
#endif
    return data()[index];
  }

  VRIMMEL_HD View from(size_t first) const {
    return {ResidentMemory{}, data_ + first, size_ - first};
  }
  VRIMMEL_HD View first(size_t count) const { return {ResidentMemory{}, data_, count}; }
  /// Reinterprets the memory as scratch for a pass that runs when these values are dead.
  template <class Other>
  VRIMMEL_HD View<Other> reused_as() const {
    return {ResidentMemory{}, reinterpret_cast<Other*>(data_), size_ * sizeof(T) / sizeof(Other)};
  }
  VRIMMEL_HD T* data() const {
#ifdef __CUDA_ARCH__
    // Tells the compiler that this is global memory, and so no alias of a thread's own arrays.
    return static_cast<T*>(__cvta_global_to_generic(__cvta_generic_to_global(data_)));
#else
    return data_;
#endif
  }
  VRIMMEL_HD size_t size() const { return size_; }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace vrimmel
