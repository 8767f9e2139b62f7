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
// Defines the parts of `hashlife batch` and `hashlife analyze` that the package builds on.
void define_sources(py::module_& module);
void define_records(py::module_& module);

const HostPointer& default_host();
HostedPattern parse(const HostPointer& host, const std::string& text, const RuleName& rule = {},
                    const Folders& rules = {});

inline Host::CallOptions options_for(const Path& file) {
  std::error_code missing;
  return {.blocking = file == "-" || std::filesystem::is_other(file, missing)};
}

inline py::object path_text(const std::string& path) {
  return py::module_::import("os").attr("fsdecode")(py::bytes(path));
}

// Nothing for a time that is as good as for ever.
inline std::optional<std::chrono::microseconds> time_limit(std::optional<double> seconds) {
  constexpr double kForEver = 1e9;
  if (!seconds || *seconds >= kForEver) return std::nullopt;
  return std::chrono::round<std::chrono::microseconds>(std::chrono::duration<double>(*seconds));
}

inline py::str decoded(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

}  // namespace hashlife::python
