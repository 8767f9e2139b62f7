#pragma once

#include "engine/python/bindings.h"

// What the files that define the methods of Pattern share.
namespace hashlife::python {

using PatternClass = py::class_<HostedPattern>;
void define_questions(PatternClass& pattern);
void define_pictures(py::module_& module, PatternClass& pattern);

using Box = std::tuple<BigInt, BigInt, BigInt, BigInt>;

// Calls a method of the pattern within its universe.
template <auto kMethod>
auto measured(const HostedPattern& self) {
  return self.compute(std::mem_fn(kMethod));
}

// The same for one that makes another pattern.
template <auto kMethod, typename... Arguments>
HostedPattern derived(const HostedPattern& self, const Arguments&... arguments) {
  return self.derive(
      [&](const Pattern& pattern) { return std::invoke(kMethod, pattern, arguments...); });
}

inline Rect rect_of(const Box& box) {
  return std::apply([](const auto&... parts) { return Rect{parts...}; }, box);
}

inline std::string text_of(const HostedPattern& self, const std::string& format) {
  return self.compute([&](const Pattern& pattern) { return pattern.text(format); });
}

// A second pattern for a call on `self`. If it belongs to another universe, which may be busy on
// another thread, it is first copied into this one as macrocell text.
class Guest {
 public:
  Guest(const HostedPattern& self, const HostedPattern& other) : other_(&other) {
    if (self.host() != other.host()) copy_.emplace(parse(self.host(), text_of(other, "mc")));
  }
  const Pattern& operator*() const { return (copy_ ? *copy_ : *other_).pattern(); }

 private:
  const HostedPattern* other_;
  std::optional<HostedPattern> copy_;
};

}  // namespace hashlife::python
