#include <pybind11/numpy.h>

#include "engine/core/printable.h"
#include "engine/python/bindings.h"

namespace hashlife::python {
namespace {

void warn(const std::optional<std::string>& remark) {
  if (remark &&
      PyErr_WarnEx(PyExc_UserWarning,
                   (printable(*remark) + "; hashlife.sources() gives them all").c_str(), 1) != 0)
    throw py::error_already_set();
}

HostedPattern load(const HostPointer& host, const Path& path, const RuleName& rule,
                   const Folders& rules) {
  std::optional<HostedPattern> loaded;
  std::optional<std::string> remark;
  host->call(
      [&] {
        try {
          loaded.emplace(host, host->universe().load(path, {rule, rules}));
          remark = host->take_remark();
        } catch (const Error&) {
          rethrow_naming(path);
        }
      },
      options_for(path));
  warn(remark);
  return *std::move(loaded);
}

HostedPattern from_numpy(const HostPointer& host, const py::object& cells,
                         const std::optional<BigInt>& x, const std::optional<BigInt>& y,
                         const RuleName& rule, const Folders& rules, const BigInt& generation) {
  const py::module_ numpy = py::module_::import("numpy");
  const py::array given = numpy.attr("asarray")(cells);
  const py::array_t<std::uint8_t, py::array::c_style | py::array::forcecast> states(given);
  if (states.ndim() != 2 ||
      !(states.is(given) || numpy.attr("array_equal")(given, states).cast<bool>())) {
    throw py::value_error(
        "the cells must be a two-dimensional array of whole numbers from 0 to 255");
  }
  const CellArray array = {{states.data(), static_cast<std::size_t>(states.size())},
                           states.shape(1),
                           states.shape(0),
                           x,
                           y,
                           generation};
  return host->compute([&] {
    return HostedPattern(host, host->universe().from_cells(array, {rule, rules}));
  });
}

HostedPattern from_cells(const HostPointer& host, const py::iterable& listed, const RuleName& rule,
                         const Folders& rules, const BigInt& generation) {
  std::vector<PlacedCell> cells;
  for (const py::handle item : listed) {
    const py::tuple parts(py::reinterpret_borrow<py::object>(item));
    if (parts.size() != 2 && parts.size() != 3)
      throw py::value_error("a cell is (x, y) or (x, y, state)");
    const auto number = [&](std::size_t i) {
      return py::detail::make_caster<BigInt>::from_python(parts[i]);
    };
    const BigInt state = parts.size() == 3 ? number(2) : 1;
    cells.push_back({number(0), number(1),
                     static_cast<int>(*std::clamp(state, BigInt(-1), BigInt(256)).to_int64())});
  }
  return host->compute([&] {
    return HostedPattern(host, host->universe().from_list(cells, {rule, rules}, generation));
  });
}

// Pickles the default universe by its name, so that its methods, such as load and parse, can be
// sent to other processes.
std::string name_of_universe(const HostPointer& host) {
  if (host != default_host())
    throw py::type_error("a Universe cannot be pickled, but its patterns can");
  return "default_universe";
}

}  // namespace

const HostPointer& default_host() {
  // Never destroyed: a daemon thread may still be at work in it when the interpreter exits.
  static const auto* const host = new HostPointer(std::make_shared<Host>(Settings()));
  return *host;
}

HostedPattern parse(const HostPointer& host, const std::string& text, const RuleName& rule,
                    const Folders& rules) {
  std::optional<std::string> remark;
  HostedPattern parsed = host->compute([&] {
    HostedPattern pattern(host, host->universe().parse(text, {rule, rules}));
    remark = host->take_remark();
    return pattern;
  });
  warn(remark);
  return parsed;
}

void define_universe(py::module_& module) {
  const auto no_rule = "rule"_a = py::none();
  const auto no_rules = "rules"_a = Folders();
  py::class_<Host, HostPointer>(module, "Universe",
                                "One memory budget and memo, shared by the patterns made in it.")
      .def(py::init([](std::optional<std::size_t> memory, std::optional<int> threads) {
             return std::make_shared<Host>(Settings{memory.value_or(0), threads.value_or(0)});
           }),
           "memory"_a = py::none(), "threads"_a = py::none())
      .def("load", load, "path"_a, no_rule, no_rules,
           "A file in any format, FILE#2 of many, an apgcode, or soup:NAME. `rules` are folders of "
           "rule files.")
      .def("parse", parse, "text"_a, no_rule, no_rules, "The text of a file in any format.")
      .def("from_numpy", from_numpy, "cells"_a, "x"_a = py::none(), "y"_a = py::none(), no_rule,
           no_rules, "generation"_a = 0,
           "From states as [row, column]. The first lies at (x, y): by default (0, 0), or what "
           "centres them on a bounded grid.")
      .def("from_cells", from_cells, "cells"_a, no_rule, no_rules, "generation"_a = 0,
           "From each (x, y), or (x, y, state), in any order.")
      .def(
          "empty",
          [](const HostPointer& host, const RuleName& rule, const Folders& rules) {
            return from_cells(host, py::tuple(), rule, rules, 0);
          },
          no_rule, no_rules, "A pattern with no cells.")
      .def("__reduce__", name_of_universe);
  module.attr("default_universe") = default_host();
}

}  // namespace hashlife::python
