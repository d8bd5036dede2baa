// The CUDA runtime calls behind GpuExecutor: the only code that `checked` does not run.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "cuda/gpu_backend.hpp"
#include "cuda/launches.hpp"
#include "cuda/runtime.cuh"

namespace vrimmel::cuda_gpu {

using WorldIndices = std::array<uint32_t, kWorldsPerLaunch>;

template <class Kernel, class State>
__device__ __forceinline__ void run_thread(const State& world) {
  if constexpr (BlockKernel<Kernel>) {
    __shared__ typename Kernel::Shared shared;
    VRIMMEL_UNROLL
    for (int phase = 0; phase < Kernel::kPhases; ++phase) {
      if (phase > 0) __syncthreads();
      Kernel::run(world, phase, shared, threadIdx.x);
    }
  } else {
    Kernel::run(world, blockIdx.x * kBlockThreads + threadIdx.x);
  }
}

template <class Kernel, class State>
__global__ void run_kernel(const __grid_constant__ State world) {
  run_thread<Kernel>(world);
}

template <class Kernel, class State>
__global__ void __launch_bounds__(kBlockThreads, Kernel::kLeastBlocks)
    run_kernel_bounded(const __grid_constant__ State world) {
  run_thread<Kernel>(world);
}

template <class Kernel>
concept BoundedKernel = requires { Kernel::kLeastBlocks; };

/// The second dimension of the grid counts the worlds.
template <class Kernel, class State>
__global__ void run_kernel_in_batch(const State* __restrict__ table,
                                    const __grid_constant__ WorldIndices indices) {
  run_thread<Kernel>(table[indices[blockIdx.y]]);
}

/// The deleter of something that belongs to one device.
template <auto Destroy>
struct DestroyOn {
  int device = 0;

  template <class Handle>
  void operator()(Handle handle) const {
    const DeviceGuard guard(device);
    Destroy(handle);
  }
};

inline void finish_and_destroy(cudaStream_t stream) {
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
}

template <class AnyWorld>
class Device {
 public:
  using State = AnyWorld;
  using Memory = std::unique_ptr<void, DestroyOn<cudaFree>>;  ///< cudaFree waits for kernels.
  using PinnedMemory = std::unique_ptr<void, DestroyOn<cudaFreeHost>>;
  using Event = std::unique_ptr<CUevent_st, DestroyOn<cudaEventDestroy>>;
  using Graph = std::unique_ptr<CUgraphExec_st, DestroyOn<cudaGraphExecDestroy>>;
  struct KernelHandle {
    void* alone;
    void* in_batch;

    bool operator==(const KernelHandle&) const = default;
  };

  template <class Kernel>
  static KernelHandle handle_of() {
    void* const in_batch = reinterpret_cast<void*>(&run_kernel_in_batch<Kernel, State>);
    if constexpr (BoundedKernel<Kernel>) {
      return {reinterpret_cast<void*>(&run_kernel_bounded<Kernel, State>), in_batch};
    } else {
      return {reinterpret_cast<void*>(&run_kernel<Kernel, State>), in_batch};
    }
  }

  explicit Device(int number)
      : number_(number),
        stream_(new_stream()),
        copy_stream_(new_stream()),
        side_stream_(new_stream()),
        ready_to_copy_(new_event()),
        handed_over_(new_event()) {}

  std::string description() const {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, number_), "asking for the GPU's name");
    const std::string name = properties.name;
    return device_count() > 1 ? name + ", device " + std::to_string(number_) : name;
  }

  std::optional<size_t> bytes_free() const {
    size_t free = 0;
    size_t total = 0;
    on_device(number_, "asking for the GPU's free memory",
              [&] { return cudaMemGetInfo(&free, &total); });
    return free;
  }

  Memory allocate(size_t bytes) const {
    void* block = nullptr;
    on_device(number_, "allocating memory", [&] {
      const cudaError_t status = bytes > 0 ? cudaMalloc(&block, bytes) : cudaSuccess;
      if (status != cudaErrorMemoryAllocation) return status;
      cudaGetLastError();  // Clears it, so that a smaller run can follow.
      throw OutOfMemory("the GPU has no room for another " + std::to_string(bytes >> 20U) +
                        " MiB. Use fewer agents, or the setting backend = cpu");
    });
    return {block, {number_}};
  }

  /// Only a copy to pinned memory can run beside kernels.
  PinnedMemory allocate_pinned(size_t bytes) const {
    void* block = nullptr;
    on_device(number_, "pinning memory for frames", [&] { return cudaMallocHost(&block, bytes); });
    return {block, {number_}};
  }

  /// Copies after the work queued so far, on a separate stream that later work does not wait for.
  void begin_copy_to_host(void* pinned, const void* from, size_t bytes) {
    constexpr const char* kDoing = "copying a frame";
    on_device(number_, kDoing, [&] {
      check(cudaEventRecord(ready_to_copy_.get(), stream_.get()), kDoing);
      check(cudaStreamWaitEvent(copy_stream_.get(), ready_to_copy_.get()), kDoing);
      return cudaMemcpyAsync(pinned, from, bytes, cudaMemcpyDeviceToHost, copy_stream_.get());
    });
  }
  void finish_copy_to_host(const void* /*pinned*/) {
    on_device(number_, "copying a frame",
              [&] { return cudaStreamSynchronize(copy_stream_.get()); });
  }

  void abandon_copy_to_host(const void* /*pinned*/) {
    const DeviceGuard guard(number_);
    cudaStreamSynchronize(copy_stream_.get());
  }

  /// The runtime has read `from` when this returns, because that memory is not pinned.
  void begin_copy_to_device(void* to, const void* from, size_t bytes) {
    on_device(number_, "copying to the GPU", [&] {
      return cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream_.get());
    });
  }
  void copy_to_device(void* to, const void* from, size_t bytes) {
    copy(to, from, bytes, cudaMemcpyHostToDevice, "copying to the GPU");
  }
  void copy_to_host(void* to, const void* from, size_t bytes) {
    copy(to, from, bytes, cudaMemcpyDeviceToHost, "running the step");
  }
  /// Another library may have written `from` on any of its streams.
  void copy_on_device(void* to, const void* from, size_t bytes) {
    constexpr const char* kDoing = "copying an array on the GPU";
    on_device(number_, kDoing, [] { return cudaDeviceSynchronize(); });
    copy(to, from, bytes, cudaMemcpyDeviceToDevice, kDoing);
  }
  void zero(void* block, size_t bytes) {
    on_device(number_, "clearing memory",
              [&] { return cudaMemsetAsync(block, 0, bytes, stream_.get()); });
  }

  void launch(WorldTable<State> table, const Launches<KernelHandle>& all) {
    for_each_node(table, all, "launching a kernel", [&](const cudaKernelNodeParams& node) {
      return cudaLaunchKernel(node.func, node.gridDim, node.blockDim, node.kernelParams, 0,
                              stream_for_kernels());
    });
  }

  /// The graph is built node by node, because capturing a stream would make some CUDA calls of
  /// other threads fail.
  Graph make_graph(WorldTable<State> table, const Launches<KernelHandle>& all) const {
    constexpr const char* kDoing = "making a graph";
    cudaGraph_t graph = nullptr;
    on_device(number_, kDoing, [&] { return cudaGraphCreate(&graph, 0); });
    const std::unique_ptr<CUgraph_st, DestroyOn<cudaGraphDestroy>> owner(graph, {number_});
    cudaGraphNode_t last = nullptr;
    for_each_node(table, all, kDoing, [&](const cudaKernelNodeParams& node) {
      const cudaGraphNode_t before = last;
      return before == nullptr ? cudaGraphAddKernelNode(&last, graph, nullptr, 0, &node)
                               : cudaGraphAddKernelNode(&last, graph, &before, 1, &node);
    });
    cudaGraphExec_t executable = nullptr;
    on_device(number_, kDoing,
              [&] { return cudaGraphInstantiateWithFlags(&executable, graph, 0); });
    return {executable, {number_}};
  }
  void replay(const Graph& graph) {
    on_device(number_, "launching a graph",
              [&] { return cudaGraphLaunch(graph.get(), stream_for_kernels()); });
  }

  /// The kernels that `launch` starts follow the work so far, and run beside all later work.
  template <class Launch>
  void beside(Launch launch) {
    order(stream_, side_stream_);
    is_beside_ = true;
    launch();
    is_beside_ = false;
    has_side_work_ = true;
  }
  void join() {
    if (std::exchange(has_side_work_, false)) order(side_stream_, stream_);
  }

  Event record() {
    Event event = new_event();
    on_device(number_, "recording an event",
              [&] { return cudaEventRecord(event.get(), stream_.get()); });
    return event;
  }
  double seconds_between(const Event& start, const Event& end) const {
    float milliseconds = 0.0F;
    on_device(number_, "reading an event", [&] {
      check(cudaEventSynchronize(end.get()), "running the step");
      return cudaEventElapsedTime(&milliseconds, start.get(), end.get());
    });
    return 1e-3 * static_cast<double>(milliseconds);
  }

 private:
  using Stream = std::unique_ptr<CUstream_st, DestroyOn<finish_and_destroy>>;

  cudaStream_t stream_for_kernels() const { return (is_beside_ ? side_stream_ : stream_).get(); }

  /// Later work on `then` waits for the work so far on `first`.
  void order(const Stream& first, const Stream& then) {
    constexpr const char* kDoing = "ordering two streams";
    on_device(number_, kDoing, [&] {
      check(cudaEventRecord(handed_over_.get(), first.get()), kDoing);
      return cudaStreamWaitEvent(then.get(), handed_over_.get());
    });
  }

  template <class Call>
  void for_each_node(WorldTable<State> table, const Launches<KernelHandle>& all, const char* doing,
                     Call call) const {
    for (const auto& launch : all.launches) {
      WorldIndices indices{};
      std::copy_n(all.worlds_of(launch).begin(), launch.count, indices.begin());
      State first = table.on_host[indices[0]];
      std::array<void*, 1> alone{&first};
      std::array<void*, 2> in_batch{static_cast<void*>(&table.on_device), &indices};
      const bool is_alone = launch.count == 1;
      const cudaKernelNodeParams node{is_alone ? launch.kernel.alone : launch.kernel.in_batch,
                                      dim3(launch.blocks, launch.count),
                                      dim3(kBlockThreads),
                                      0,
                                      is_alone ? alone.data() : in_batch.data(),
                                      nullptr};
      on_device(number_, doing, [&] { return call(node); });
    }
  }

  Stream new_stream() const {
    cudaStream_t stream = nullptr;
    on_device(number_, "creating a stream", [&] { return cudaStreamCreate(&stream); });
    return {stream, {number_}};
  }
  Event new_event() const {
    cudaEvent_t event = nullptr;
    on_device(number_, "creating an event", [&] { return cudaEventCreate(&event); });
    return {event, {number_}};
  }

  void copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, const char* doing) {
    on_device(number_, doing, [&] {
      check(cudaMemcpyAsync(to, from, bytes, kind, stream_.get()), doing);
      return cudaStreamSynchronize(stream_.get());
    });
  }

  int number_;
  Stream stream_;
  Stream copy_stream_;
  Stream side_stream_;
  Event ready_to_copy_;
  Event handed_over_;
  bool is_beside_ = false;
  bool has_side_work_ = false;
};

}  // namespace vrimmel::cuda_gpu
