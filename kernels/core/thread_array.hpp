#pragma once

#include <array>

#include "core/portable.hpp"

namespace vrimmel {

/// Every kernel is launched with this many threads in a block.
inline constexpr uint32_t kBlockThreads = 128;

/// An uninitialised array of one thread, for indices that are known only at run time. On a GPU it
/// lies in shared memory, where each lane of a warp has a bank of its own. A thread may have only
/// one array with the same template arguments at a time.
template <class T, uint32_t Size>
class ThreadArray {
 public:
#ifdef __CUDA_ARCH__
  VRIMMEL_HD T& operator[](uint32_t index) {
    __shared__ T of_block[Size * kBlockThreads];
    return of_block[index * kBlockThreads + threadIdx.x];
  }
#else
  VRIMMEL_HD T& operator[](uint32_t index) { return values_[index]; }

 private:
  std::array<T, Size> values_;
#endif
};

}  // namespace vrimmel
