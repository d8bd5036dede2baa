// Refuses a run that would not fit, before the system kills it or CUDA fails halfway.
#pragma once

#include "step/backend.hpp"

namespace vrimmel {

/// Throws MemoryError unless the host has this many bytes to spare for that many people.
void require_host_memory(size_t people, size_t bytes);

/// Throws MemoryError unless the backend can load the scene, with `host_bytes` more on the host.
void require_memory(const Backend& backend, const Scene& scene, size_t people, size_t host_bytes);

}  // namespace vrimmel
