// The few things that are spelt differently on the CPU and on the GPU.
#pragma once

#include <cstddef>
#include <cstdint>

// Kernel code is always inlined. The CPU compiles it once per instruction set, and a shared
// out-of-line copy would let the linker hand AVX-512 code to a machine without it.
#ifdef __CUDACC__
#define VRIMMEL_HD __host__ __device__ __forceinline__
#else
#define VRIMMEL_HD inline __attribute__((always_inline))
#endif

// Unrolling lets a small array live in registers.
#ifdef __CUDA_ARCH__
#define VRIMMEL_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define VRIMMEL_UNROLL
#else
#define VRIMMEL_UNROLL _Pragma("GCC unroll 16")
#endif

// The threads of a warp leave a short loop at different iterations, and each would pay for the
// remainder of an unrolled one.
#ifdef __CUDA_ARCH__
#define VRIMMEL_NO_UNROLL _Pragma("unroll 1")
#else
#define VRIMMEL_NO_UNROLL
#endif

namespace vrimmel {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

/// The index of the lowest set bit. `word` must not be zero.
VRIMMEL_HD uint32_t lowest_bit(uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return __builtin_ctz(word);
#endif
}

/// Returns the value. A GPU's compiler then keeps nothing in registers that it has derived from the
/// value so far, such as addresses.
VRIMMEL_HD uint32_t afresh(uint32_t value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value) : : "memory");
#endif
  return value;
}

/// Prefetches a cache line for reading. The address need not be valid.
VRIMMEL_HD void prefetch_read([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

/// Prefetches memory for writing. It does nothing on a GPU, whose other threads hide the latency.
VRIMMEL_HD void prefetch([[maybe_unused]] const void* first, [[maybe_unused]] size_t bytes) {
#ifndef __CUDA_ARCH__
  constexpr size_t kCacheLine = 64;
  const auto* start = static_cast<const char*>(first);
  for (size_t offset = 0; offset < bytes; offset += kCacheLine)
    __builtin_prefetch(start + offset, 1);
  __builtin_prefetch(start + bytes - 1, 1);
#endif
}

// Atomics are used on integers only, where the order of arrival cannot change a total.

/// Returns the value before the addition.
VRIMMEL_HD uint32_t atomic_add(uint32_t& total, uint32_t amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&total, amount);
#else
  return __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED);
#endif
}

VRIMMEL_HD void atomic_add(uint64_t& total, uint64_t amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), amount);
#else
  __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED);
#endif
}

/// Reads a value that another thread may be writing.
VRIMMEL_HD uint32_t relaxed_load(const uint32_t& value) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile uint32_t*>(&value);
#else
  return __atomic_load_n(&value, __ATOMIC_RELAXED);
#endif
}

/// Writes a value that another thread may be reading.
VRIMMEL_HD void relaxed_store(uint32_t& to, uint32_t value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile uint32_t*>(&to) = value;
#else
  __atomic_store_n(&to, value, __ATOMIC_RELAXED);
#endif
}

/// Counts a thread as done. The last of `threads` gets true, and sees what the others wrote before.
VRIMMEL_HD bool is_last_done(uint32_t& done, uint32_t threads) {
#ifdef __CUDA_ARCH__
  __threadfence();
  if (atomicAdd(&done, 1U) + 1 != threads) return false;
  __threadfence();
  return true;
#else
  return __atomic_add_fetch(&done, 1U, __ATOMIC_ACQ_REL) == threads;
#endif
}

/// Reads first: nearly every call leaves the value as it is, and then nothing is contended.
VRIMMEL_HD void atomic_max(uint32_t& greatest, uint32_t value) {
  uint32_t seen = relaxed_load(greatest);
#ifdef __CUDA_ARCH__
  if (value > seen) atomicMax(&greatest, value);
#else
  while (value > seen && !__atomic_compare_exchange_n(&greatest, &seen, value, true,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

VRIMMEL_HD void atomic_max(uint64_t& greatest, uint64_t value) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<unsigned long long*>(&greatest), value);
#else
  uint64_t seen = __atomic_load_n(&greatest, __ATOMIC_RELAXED);
  while (value > seen && !__atomic_compare_exchange_n(&greatest, &seen, value, true,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

/// Returns the value, and leaves `replacement`.
VRIMMEL_HD uint32_t atomic_take(uint32_t& value, uint32_t replacement = 0) {
#ifdef __CUDA_ARCH__
  return atomicExch(&value, replacement);
#else
  return __atomic_exchange_n(&value, replacement, __ATOMIC_RELAXED);
#endif
}

}  // namespace vrimmel
