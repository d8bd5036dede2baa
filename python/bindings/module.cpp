// vrimmel._core: thin bindings of the C++ library, with NumPy arrays in place of vectors. The
// Python package around it provides the public names, defaults and documentation.
#include "bindings/conversion.hpp"
#include "vrimmel/errors.hpp"
#include "vrimmel/version.hpp"

namespace vrimmel::python {
namespace {

void translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetObject(static_cast<PyObject*>(input_error), text_of(error.what()).ptr());
  } catch (const MemoryError& error) {
    PyErr_SetString(PyExc_MemoryError, error.what());
  }
}

void bind_errors(nb::module_& module) {
  PyObject* const type = PyErr_NewExceptionWithDoc(
      "vrimmel._core.InputError", "The input is invalid. The message says where, and what to do.",
      PyExc_ValueError, nullptr);
  module.attr("InputError") = nb::borrow(type);
  nb::register_exception_translator(translate, type);
}

}  // namespace
}  // namespace vrimmel::python

NB_MODULE(_core, module) {
  using namespace vrimmel::python;
  module.def("version", [] { return std::string(vrimmel::version()); });
  bind_errors(module);
  bind_scenarios(module);
  bind_simulations(module);
  bind_batches(module);
  bind_paths(module);
  bind_trajectories(module);
}
