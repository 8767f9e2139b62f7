#pragma once

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "engine/python/host.h"
#include "engine/python/integers.h"

// hashlife/_core.pyi has the types of all that these define.
namespace hashlife::python {

namespace py = pybind11;
using pybind11::literals::operator""_a;  // NOLINT(misc-unused-using-decls)
using Path = std::filesystem::path;
using Folders = std::vector<Path>;
using RuleName = std::optional<std::string>;
using HostPointer = std::shared_ptr<Host>;

void define_pattern(py::module_& module);
void define_universe(py::module_& module);
// Defines the parts of `hashlife batch` that the Python module hashlife.cluster needs.
void define_records(py::module_& module);

const HostPointer& default_host();
HostedPattern parse(const HostPointer& host, const std::string& text, const RuleName& rule = {},
                    const Folders& rules = {});

inline Host::CallOptions options_for(const Path& file) {
  std::error_code missing;
  return {.blocking = file == "-" || std::filesystem::is_other(file, missing)};
}

inline py::str decoded(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

}  // namespace hashlife::python
