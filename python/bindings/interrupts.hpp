#pragma once

#include <chrono>

#include "bindings/conversion.hpp"

namespace vrimmel::python {

/// Lets Ctrl-C stop work that runs without the GIL. A call throws what the signal handler raised.
class InterruptCheck {
 public:
  void operator()() {
    // Taking the GIL from a busy thread takes milliseconds, which is longer than most steps.
    constexpr std::chrono::milliseconds kInterval(100);
    if (Clock::now() - checked_ < kInterval) return;
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    checked_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point checked_ = Clock::now();
};

}  // namespace vrimmel::python
