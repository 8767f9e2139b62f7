// The methods of Pattern that ask what it is, what is in it, and when something happens.
#include "engine/jobs/row.h"
#include "engine/python/patterns.h"

namespace hashlife::python {
namespace {

// One of the package's own classes for results.
py::object result_class(const char* name) {
  return py::module_::import("hashlife._results").attr(name);
}

// With a timeout, work that is still going on after it raises TimeoutError.
template <typename Work>
auto computed_within(const HostedPattern& self, std::optional<double> seconds, Work work) {
  if (seconds && !(*seconds > 0)) throw py::value_error("the timeout must be above 0 seconds");
  std::optional<decltype(work(self.pattern()))> result;
  self.host()->call([&] { result.emplace(work(self.pattern())); },
                    {.repeatable = true, .timeout = time_limit(seconds)});
  return *std::move(result);
}

py::object value_of(const Field& field) {
  if (!field.members.empty() || field.name == "census") {
    py::dict census;
    for (const auto& [code, count] : field.members)
      census[py::str(code)] = py::int_(py::str(count));
    return {census};
  }
  if (!field.value || !field.is_number) return py::cast(field.value);
  const py::str text(*field.value);
  return field.value->find('.') == std::string::npos ? py::object(py::int_(text))
                                                     : py::object(py::float_(text));
}

py::object analysis_of(const HostedPattern& self, const std::optional<BigInt>& until,
                       std::optional<double> timeout) {
  const Analysis found = computed_within(
      self, timeout, [&](const Pattern& pattern) { return pattern.analyze(until); });
  py::list values;
  for (const Field& field : fields_of(found)) {
    // Python's Analysis has no rule field, since the pattern already has one.
    if (field.name != "rule") values.append(value_of(field));
  }
  return result_class("Analysis")(*values);
}

py::list objects_of(const HostedPattern& self, std::int64_t longest_period) {
  const auto if_any = [](const std::string& text) { return text.empty() ? RuleName() : text; };
  const py::object make = result_class("Object");
  py::list listed;
  for (const Object& object :
       self.compute([&](const Pattern& pattern) { return pattern.objects(longest_period); })) {
    const auto& [x, y, width, height] = object.box;
    listed.append(make(x, y, width, height, if_any(object.apgcode), if_any(object.name),
                       object.period, object.phase, object.dx, object.dy, object.direction()));
  }
  return listed;
}

py::list matches_of(const HostedPattern& self, const HostedPattern& small, bool orientations,
                    bool phases, int border) {
  const Guest needle(self, small);
  const py::object make = result_class("Match");
  py::list listed;
  for (const auto& [box, turn, phase] : self.compute([&](const Pattern& pattern) {
         return pattern.find(*needle, {orientations, phases, border});
       })) {
    const auto number = std::ranges::find(kAllTurns, turn) - kAllTurns.begin();
    listed.append(make(box.x, box.y, box.width, box.height, phase, number >= 4, number % 4));
  }
  return listed;
}

HostedPattern replaced(const HostedPattern& self, const HostedPattern& small,
                       const HostedPattern& other, bool orientations, bool phases, int border) {
  return derived<&Pattern::replaced>(self, *Guest(self, small), *Guest(self, other),
                                     Likeness{orientations, phases, border});
}

HostedPattern metafied(const HostedPattern& self, const HostedPattern& off, const HostedPattern& on,
                       const std::optional<BigInt>& pitch, const BigInt& margin) {
  return derived<&Pattern::metafied>(self, *Guest(self, off), *Guest(self, on), pitch, margin);
}

std::optional<HostedPattern> until(const HostedPattern& self, const std::string& condition,
                                   const BigInt& limit, const std::optional<Box>& region, bool live,
                                   std::optional<double> timeout) {
  if (limit < 0) throw py::value_error("a pattern cannot run backwards");
  const Generations generations({"+0.." + limit.str()});
  const Selection selection = {region ? std::optional(rect_of(*region)) : std::nullopt, live};
  return computed_within(self, timeout,
                         [&, test = Condition::parse(condition)](
                             const Pattern& pattern) -> std::optional<HostedPattern> {
                           const auto found = first_where(pattern, generations, selection, test);
                           if (!found) return std::nullopt;
                           return HostedPattern(self.host(), *found);
                         });
}

}  // namespace

void define_questions(PatternClass& pattern) {
  const auto orientations = "orientations"_a = false;
  const auto phases = "phases"_a = false;
  const auto border = "border"_a = 1;
  const auto timeout = "timeout"_a = py::none();
  pattern
      .def("analyze", analysis_of, "until"_a = py::none(), timeout,
           "What it is. Looks on to the generation `until`, or without one for some seconds.")
      .def("until", until, "condition"_a, "limit"_a, "region"_a = py::none(), "live"_a = false,
           timeout,
           "The pattern when a condition such as 'population>0' first holds, within `limit` "
           "generations, or None.")
      .def("objects", objects_of, "longest_period"_a = 64,
           "What it is made of now, each object as it would behave alone.")
      .def("find", matches_of, "small"_a, orientations, phases, border,
           "The copies of `small` that have so many empty cells around their box.")
      .def("replace", replaced, "small"_a, "other"_a, orientations, phases, border,
           "With `other` in place of each copy, advanced, turned and moved as `small` was.")
      .def("metafy", metafied, "off"_a, "on"_a, "pitch"_a = py::none(), "margin"_a = 0,
           "With a copy of a unit cell for each cell of the bounding box.");
}

}  // namespace hashlife::python
