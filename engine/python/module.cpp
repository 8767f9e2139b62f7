#include "engine/core/printable.h"
#include "engine/python/bindings.h"

namespace hashlife::python {
namespace {

void raise_in_python(const Error& error) {
  const py::str message(printable(error.what()));
  if (error.system_code() != 0)
    return PyErr_SetObject(PyExc_OSError, py::make_tuple(error.system_code(), message).ptr());
  PyObject* type =
      dynamic_cast<const WriteError*>(&error) != nullptr ? PyExc_OSError : PyExc_ValueError;
  if (error.failure() == Failure::kMemory) type = PyExc_MemoryError;
  if (error.failure() == Failure::kTimeout) type = PyExc_TimeoutError;
  PyErr_SetObject(type, message.ptr());
}

}  // namespace
}  // namespace hashlife::python

PYBIND11_MODULE(_core, module) {  // NOLINT
  namespace python = hashlife::python;
  pybind11::register_exception_translator([](std::exception_ptr thrown) {  // NOLINT(performance-*)
    try {
      std::rethrow_exception(thrown);
    } catch (const hashlife::Error& error) {
      python::raise_in_python(error);
    }
  });
  python::define_pattern(module);
  python::define_universe(module);
  python::define_sources(module);
  python::define_records(module);
  module.attr("__version__") = HASHLIFE_VERSION;
}
