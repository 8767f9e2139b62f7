#include <pybind11/numpy.h>

#include "engine/python/patterns.h"

namespace hashlife::python {
namespace {

std::optional<Box> box_of(const HostedPattern& self) {
  const auto box = measured<&Pattern::bounding_box>(self);
  return box ? std::optional(Box(box->x, box->y, box->width, box->height)) : std::nullopt;
}

py::array_t<std::uint8_t> to_numpy(const HostedPattern& self, std::optional<Box> region) {
  const auto [x, y, width, height] = region ? *region : box_of(self).value_or(Box());
  const Rect rect = {x, y, width, height};
  py::array_t<std::uint8_t> states =
      py::module_::import("numpy").attr("empty")(py::make_tuple(height, width), "uint8");
  const std::span all(states.mutable_data(), static_cast<std::size_t>(states.size()));
  self.compute([&](const Pattern& pattern) { return pattern.read_cells(rect, all), true; });
  return states;
}

template <SetOperation kOperation>
HostedPattern combined(const HostedPattern& self, const HostedPattern& other) {
  return derived<&Pattern::combined>(self, *Guest(self, other), kOperation);
}

std::vector<BigInt> populations_of(const HostedPattern& self, const py::iterable& listed) {
  std::vector<BigInt> generations;
  for (const py::handle number : listed) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    generations.push_back(py::detail::make_caster<BigInt>::from_python(number));
  }
  return self.compute([&](const Pattern& pattern) { return pattern.populations(generations); });
}

HostedPattern rotated(const HostedPattern& self, const BigInt& quarter_turns) {
  if (quarter_turns != 0 && quarter_turns / 45 * 45 == quarter_turns) {
    throw py::value_error("rotate() takes quarter turns, not degrees: 1 turns by 90 degrees");
  }
  return derived<&Pattern::turned>(self, kAllTurns[quarter_turns.low_bits(2)]);
}

HostedPattern cropped(const HostedPattern& self, const BigInt& x, const BigInt& y,
                      const BigInt& width, const BigInt& height) {
  return self.derive([&](const Pattern& pattern) {
    return pattern.cropped({x, y, width, height});
  });
}

py::tuple pickled(const HostedPattern& self) {
  return py::make_tuple(py::cast(default_host()).attr("parse"),
                        py::make_tuple(py::bytes(text_of(self, "mc"))));
}

void save(const HostedPattern& self, const Path& path) {
  self.host()->call([&] { self.pattern().save(path); }, options_for(path));
}

py::str description_of(const HostedPattern& self) {
  return py::str("<hashlife.Pattern {} at generation {}, population {}>")
      .format(self.pattern().rule(), self.pattern().generation().str(),
              measured<&Pattern::population>(self).str());
}

py::list cells_of(const HostedPattern& self, bool states) {
  py::list listed;
  for (const auto& [x, y, state] : measured<&Pattern::cells>(self))
    states ? listed.append(py::make_tuple(x, y, state)) : listed.append(py::make_tuple(x, y));
  return listed;
}

// Only a pattern that fits a terminal is drawn.
py::str picture_of(const HostedPattern& self) {
  constexpr int kLongestSide = 120;
  const auto box = box_of(self);
  const Rect rect = rect_of(box.value_or(Box()));
  if (!box || std::max(rect.width, rect.height) > kLongestSide) return description_of(self);
  const std::int64_t width = *rect.width.to_int64();
  std::vector<std::uint8_t> states(width * *rect.height.to_int64());
  self.compute([&](const Pattern& pattern) { return pattern.read_cells(rect, states), true; });
  // The letters are those of RLE, and a state beyond them is a star.
  const std::string_view marks = self.pattern().states() == 2 ? ".O" : ".ABCDEFGHIJKLMNOPQRSTUVWX*";
  std::string text;
  for (std::int64_t i = 0; i < std::ssize(states); ++i) {
    if (i != 0 && i % width == 0) text += '\n';
    text += marks[std::min<std::size_t>(states[i], marks.size() - 1)];
  }
  return text;
}

}  // namespace

void define_pattern(py::module_& module) {
  using Self = const HostedPattern&;
  const py::custom_type_setup only_from_a_universe(
      [](PyHeapTypeObject* type) { type->ht_type.tp_flags |= Py_TPFLAGS_DISALLOW_INSTANTIATION; });
  PatternClass type(
      module, "Pattern",
      "Cells, their rule and their generation. Immutable. x grows to the right and y downwards.",
      only_from_a_universe);
  define_questions(type);
  define_pictures(module, type);
  type.def_property_readonly("rule", [](Self self) { return self.pattern().rule(); })
      .def_property_readonly("generation", [](Self self) { return self.pattern().generation(); })
      .def_property_readonly("population", measured<&Pattern::population>)
      .def_property_readonly("bounding_box", box_of,
                             "(x, y, width, height), or None for an empty pattern.")
      .def_property_readonly("digest", measured<&Pattern::digest>,
                             "Equal for equal cells, wherever they lie.")
      .def(
          "advance",
          [](Self self, const BigInt& generations) {
            return derived<&Pattern::advance>(self, generations, Watch());
          },
          "generations"_a = 1, "The pattern so many generations later.")
      .def("populations", populations_of, "generations"_a,
           "The population after each of those numbers of generations.")

      .def("shift", derived<&Pattern::moved, BigInt, BigInt>, "dx"_a, "dy"_a,
           "Moved to the right and down.")
      .def("rotate", rotated, "quarter_turns"_a = 1,
           "Clockwise about the cell (0, 0), or the middle of a bounded grid.")
      .def(
          "flip_x",
          [](Self self) { return derived<&Pattern::turned>(self, Turn{.mirror_x = true}); },
          "Left for right.")
      .def(
          "flip_y",
          [](Self self) { return derived<&Pattern::turned>(self, Turn{.mirror_y = true}); },
          "Upside down.")
      .def(
          "transpose",
          [](Self self) { return derived<&Pattern::turned>(self, Turn{.transpose = true}); },
          "x for y.")
      .def("crop", cropped, "x"_a, "y"_a, "width"_a, "height"_a, "The cells within a rectangle.")
      .def(
          "crop",
          [](Self self, const std::optional<Box>& box) {
            return derived<&Pattern::cropped>(self, rect_of(box.value_or(Box())));
          },
          "box"_a, "The same for a bounding box.")
      .def(
          "with_rule",
          [](Self self, const std::string& rule, const Folders& rules) {
            return derived<&Pattern::with_rule>(self, RuleOptions{rule, rules});
          },
          "rule"_a, "rules"_a = Folders(), "The same cells under another rule.")
      .def("live", derived<&Pattern::live>, "Without History's trails or Generations' dying cells.")
      .def("canonical", derived<&Pattern::canonical>,
           "The same one for any place, and any orientation that the rule treats alike.")
      .def("cells", cells_of, "states"_a = false, "Each (x, y) in reading order, or (x, y, state).")
      .def(
          "__getitem__",
          [](Self self, const std::pair<BigInt, BigInt>& place) {
            return self.compute([&](const Pattern& pattern) {
              return pattern.state_at(place.first, place.second);
            });
          },
          "The state of the cell [x, y].")
      .def("__str__", picture_of)
      .def("__or__", combined<SetOperation::kUnion>, py::is_operator())
      .def("__and__", combined<SetOperation::kIntersection>, py::is_operator())
      .def("__sub__", combined<SetOperation::kDifference>, py::is_operator())
      .def("__xor__", combined<SetOperation::kSymmetricDifference>, py::is_operator())
      .def(
          "__eq__",
          [](Self self, Self other) {
            const Guest guest(self, other);
            return self.compute([&](const Pattern& pattern) { return pattern == *guest; });
          },
          py::is_operator())
      .def("__hash__",
           [](Self self) {
             return py::hash(py::make_tuple(box_of(self), measured<&Pattern::digest>(self)));
           })
      .def("__bool__", [](Self self) { return box_of(self).has_value(); })
      .def("__repr__", description_of)
      .def("__reduce__", pickled)
      .def("to_numpy", to_numpy, "region"_a = py::none(),
           "The states as [row, column], of (x, y, width, height) or the bounding box.")
      .def(
          "text",
          [](Self self, const std::string& format) { return decoded(text_of(self, format)); },
          "format"_a = "rle", "What a file would hold: rle, mc, cells or lif.")
      .def("save", save, "path"_a, "Atomically, in the format of the extension.");
  // Python would otherwise try to iterate with __getitem__.
  type.attr("__iter__") = py::none();
}

}  // namespace hashlife::python
