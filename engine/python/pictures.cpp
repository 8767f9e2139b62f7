// PNGs, GIFs and plots.
#include <list>

#include "engine/jobs/pictures.h"
#include "engine/jobs/plot.h"
#include "engine/python/patterns.h"

namespace hashlife::python {
namespace {

using Size = std::optional<std::pair<int, int>>;

// A string is read as on the command line. Numbers count from the pattern's own generation, as they
// do for advance().
Generations generations_from(const py::object& listed) {
  if (py::isinstance<py::str>(listed)) return Generations({listed.cast<std::string>()});
  const auto text = [](const py::handle& number) {
    const BigInt value = py::detail::make_caster<BigInt>::from_python(number);
    if (value < 0) throw py::value_error("a pattern cannot run backwards");
    return value.str();
  };
  std::vector<std::string> items;
  if (PyRange_Check(listed.ptr()) && py::bool_(listed) && listed.attr("step").cast<BigInt>() > 0) {
    const std::string step = text(listed.attr("step"));
    items.push_back("+" + text(listed[py::int_(0)]) + ".." + text(listed[py::int_(-1)]) +
                    (step == "1" ? "" : ":" + step));
  } else {
    for (const py::handle number : listed) items.push_back("+" + text(number));
  }
  if (items.empty()) throw py::value_error("there are no generations");
  return Generations(items);
}

Framing framing_of(const Size& size, bool dark, const std::optional<Box>& region, bool axes,
                   bool caption) {
  Framing framing = {.size = size,
                     .default_size = {640, 480},
                     .most_zoom = 16,
                     .theme = dark ? Theme::kDark : Theme::kLight,
                     .axes = axes,
                     .caption = caption};
  if (region) framing.region = rect_of(*region);
  if (region && std::min(framing.region->width, framing.region->height) < 1)
    throw py::value_error("the region is empty");
  return framing;
}

py::bytes png_bytes(const HostedPattern& self, const Size& size, bool dark,
                    const std::optional<Box>& region, bool axes, bool caption) {
  const Framing framing = framing_of(size, dark, region, axes, caption);
  return self.compute(
      [&](const Pattern& pattern) { return png_of(pattern, Generations(), framing); });
}

py::bytes gif_bytes(const HostedPattern& self, const py::object& listed, const Size& size,
                    bool dark, const std::optional<Box>& region, bool axes, bool caption,
                    bool follow, bool everything, double fps) {
  if (!(fps > 0)) throw py::value_error("fps must be above 0");
  const Generations generations = generations_from(listed);
  Framing framing = framing_of(size, dark, region, axes, caption);
  framing.follow = follow;
  framing.everything = everything;
  return self.compute(
      [&](const Pattern& pattern) { return gif_of(pattern, generations, framing, fps); });
}

// `deliver` gets the chart, also before an error that has left it unfinished.
void plot_patterns(const std::vector<std::pair<std::string, const HostedPattern*>>& patterns,
                   const py::object& listed, const std::optional<std::string>& title,
                   const std::optional<std::string>& log, int divisor_power,
                   const std::optional<Box>& region, bool live, std::optional<double> timeout,
                   const py::function& deliver) {
  Plot request = {.generations = generations_from(listed),
                  .title = title,
                  .selection = {region ? std::optional(rect_of(*region)) : std::nullopt, live},
                  .divisor_power = divisor_power};
  if (log) {
    request.logarithmic_x = log->find('x') != std::string::npos;
    request.logarithmic_y = log->find('y') != std::string::npos;
  }
  const HostedPattern& first = *patterns.at(0).second;
  std::list<Guest> guests;
  for (const auto& [name, pattern] : patterns) guests.emplace_back(first, *pattern);
  std::string svg;
  std::exception_ptr failure;
  try {
    first.host()->call(
        [&] {
          std::vector<NamedPattern> named;
          for (const Guest& guest : guests) named.push_back({patterns[named.size()].first, *guest});
          plot(named, request, svg);
        },
        {.timeout = time_limit(timeout)});
  } catch (...) {
    failure = std::current_exception();
  }
  if (!svg.empty()) deliver(svg);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void define_pictures(py::module_& module, PatternClass& pattern) {
  const auto size = "size"_a = py::none();
  const auto dark = "dark"_a = false;
  const auto region = "region"_a = py::none();
  const auto axes = "axes"_a = false;
  const auto caption = "caption"_a = false;
  pattern
      .def("png", png_bytes, size, dark, region, axes, caption,
           "A picture of (width, height) pixels.")
      .def("gif", gif_bytes, "generations"_a, size, dark, region, axes, caption, "follow"_a = false,
           "all"_a = false, "fps"_a = 12, "An animation, with a frame for each of the generations.")
      .def("_repr_png_",
           [](const HostedPattern& self) { return png_bytes(self, {}, false, {}, false, false); });
  module.def("plot", plot_patterns);
}

}  // namespace hashlife::python
