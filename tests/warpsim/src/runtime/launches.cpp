// Launching kernels, and asking about them.
#include <bit>
#include <cstring>

#include "machine/h100.hpp"
#include "machine/memory.hpp"
#include "machine/warp.hpp"
#include "runtime/runtime.hpp"
#include "support.hpp"

using namespace warpsim;

namespace {

thread_local std::vector<cudaLaunchConfig_t> pushed_configurations;

cudaError_t check(const Launch& launch) {
  const Kernel& kernel = *launch.kernel;
  const uint64_t threads = volume(launch.threads);
  const Extent& grid = launch.grid;
  if (threads == 0 || threads > 1024 || launch.threads[2] > 64 || volume(grid) == 0 ||
      grid[0] > INT32_MAX || grid[1] > UINT16_MAX || grid[2] > UINT16_MAX) {
    return cudaErrorInvalidConfiguration;
  }
  if (threads > kernel.most_threads ||
      launch.dynamic_shared_bytes > kernel.most_dynamic_shared_bytes) {
    return cudaErrorInvalidValue;
  }
  const uint64_t resident = resident_blocks(kernel, threads, launch.dynamic_shared_bytes);
  if (resident == 0) return cudaErrorLaunchOutOfResources;
  if (launch.is_cooperative && volume(grid) > resident * h100::kMultiprocessors) {
    return cudaErrorCooperativeLaunchTooLarge;
  }
  return cudaSuccess;
}

/// Without peer access, a kernel cannot touch the memory of another device.
void check_pointers(const Launch& launch, int device) {
  for (size_t at = 0; at + sizeof(uint64_t) <= launch.parameters.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &launch.parameters[at], sizeof word);
    const int owner = memory().owner_of(word);
    if (owner == device || owner == Memory::kAnyDevice) continue;
    fail(fmt::format("{} is launched on device {} with a pointer to the memory of device {}",
                     launch.kernel->name, device, owner));
  }
}

/// Checks a launch and copies its arguments.
cudaError_t prepare(const cudaKernelNodeParams& node, bool is_cooperative, Work& work) {
  const auto [function, grid, threads, shared_bytes, given, extra] = node;
  void** arguments = given;
  Launch launch;
  launch.kernel = kernel_of(function);
  if (launch.kernel == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  launch.grid = {grid.x, grid.y, grid.z};
  launch.threads = {threads.x, threads.y, threads.z};
  launch.dynamic_shared_bytes = shared_bytes;
  launch.is_cooperative = is_cooperative;
  if (const cudaError_t error = check(launch)) return refuse(error);

  launch.parameters.resize(launch.kernel->parameter_bytes);
  for (const auto& [offset, bytes] : launch.kernel->parameters) {
    std::memcpy(&launch.parameters[offset], *arguments++, bytes);
  }
  if (options().devices > 1) check_pointers(launch, use_current_device());
  work = {cudaGraphNodeTypeKernel, [launch](bool in_graph) {
            launch.kernel->counts.launches_in_graphs += in_graph;
            run_grid(launch);
          }};
  return cudaSuccess;
}

cudaError_t launch_kernel(const void* function, dim3 grid, dim3 threads, void** arguments,
                          size_t shared_bytes, cudaStream_t stream, bool is_cooperative) {
  const Lock lock;
  if (device_of(stream) != use_current_device()) return refuse(cudaErrorInvalidResourceHandle);
  const cudaKernelNodeParams node{const_cast<void*>(function),         grid,      threads,
                                  static_cast<unsigned>(shared_bytes), arguments, nullptr};
  Work work;
  if (const cudaError_t error = prepare(node, is_cooperative, work)) return error;
  return submit(stream, std::move(work));
}

}  // namespace

// NOLINTBEGIN(*-naming, *-reserved-identifier): nvcc's code calls these names.
#pragma GCC visibility push(default)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 threads, size_t shared, cudaStream_t stream) {
  pushed_configurations.push_back({grid, threads, shared, stream, nullptr, 0});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* threads, size_t* shared, void* stream) {
  if (pushed_configurations.empty()) return refuse(cudaErrorMissingConfiguration);
  const cudaLaunchConfig_t last = pushed_configurations.back();
  pushed_configurations.pop_back();
  *grid = last.gridDim;
  *threads = last.blockDim;
  *shared = last.dynamicSmemBytes;
  *static_cast<cudaStream_t*>(stream) = last.stream;
  return cudaSuccess;
}

/// A kernel's handle is the address of its host stub.
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 threads, void** arguments,
                               size_t shared, cudaStream_t stream) {
  return launch_kernel(kernel, grid, threads, arguments, shared, stream, false);
}

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(*-naming, *-reserved-identifier)

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 threads, void** arguments,
                             size_t shared, cudaStream_t stream) {
  return launch_kernel(function, grid, threads, arguments, shared, stream, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 threads,
                                        void** arguments, size_t shared, cudaStream_t stream) {
  return launch_kernel(function, grid, threads, arguments, shared, stream, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  bool is_cooperative = false;
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = config->attrs[i];
    if (attribute.id == cudaLaunchAttributeCooperative) {
      is_cooperative = attribute.val.cooperative != 0;
    } else if (attribute.id != cudaLaunchAttributeProgrammaticStreamSerialization &&
               attribute.id != cudaLaunchAttributePriority) {  // Both only allow another order.
      fail(fmt::format("unsupported call: cudaLaunchKernelExC with attribute {}",
                       static_cast<int>(attribute.id)));
    }
  }
  return launch_kernel(function, config->gridDim, config->blockDim, arguments,
                       config->dynamicSmemBytes, config->stream, is_cooperative);
}

/// A node's handle is its number, counted from 1.
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* added, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaKernelNodeParams* node) {
  const Lock lock;
  const uint64_t follows = count == 1 ? std::bit_cast<uint64_t>(*dependencies) : 0;
  if (count > 1 || follows != graph->nodes.size())
    fail("unsupported call: cudaGraphAddKernelNode, other than to extend a chain");
  Work work;
  if (const cudaError_t error = prepare(*node, false, work)) return error;
  graph->nodes.push_back(std::move(work));
  *added = std::bit_cast<cudaGraphNode_t>(graph->nodes.size());
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const Lock lock;
  return submit(stream, {cudaGraphNodeTypeHost, [=](bool) { function(data); }});
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  const Lock lock;
  const Kernel* kernel = kernel_of(function);
  if (kernel == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  use_current_device();
  *attributes = {};
  attributes->sharedSizeBytes = kernel->shared_bytes;
  attributes->localSizeBytes = kernel->local_bytes;
  attributes->maxThreadsPerBlock = kernel->most_threads;
  while (attributes->maxThreadsPerBlock > kLanes &&
         resident_blocks(*kernel, attributes->maxThreadsPerBlock, 0) == 0) {
    attributes->maxThreadsPerBlock -= kLanes;
  }
  attributes->numRegs = kernel->machine_code.registers;
  attributes->ptxVersion = kernel->module->fatbin.architecture;
  attributes->binaryVersion = 90;
  attributes->maxDynamicSharedSizeBytes = kernel->most_dynamic_shared_bytes;
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  const Lock lock;
  Kernel* kernel = kernel_of(function);
  if (kernel == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    if (value < 0 || value + kernel->shared_bytes > h100::kSharedBytesAtMost) {
      return refuse(cudaErrorInvalidValue);
    }
    kernel->most_dynamic_shared_bytes = value;
  } else if (attribute != cudaFuncAttributePreferredSharedMemoryCarveout) {
    fail(fmt::format("unsupported call: cudaFuncSetAttribute with attribute {}",
                     static_cast<int>(attribute)));
  }
  return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void*, cudaFuncCache) {
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* function,
                                                                   int threads, size_t shared,
                                                                   unsigned) {
  const Lock lock;
  const Kernel* kernel = kernel_of(function);
  if (kernel == nullptr) return refuse(cudaErrorInvalidDeviceFunction);
  if (threads <= 0) return refuse(cudaErrorInvalidValue);
  *blocks = resident_blocks(*kernel, threads, shared);
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared,
                                                                0);
}
