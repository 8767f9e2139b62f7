#pragma once

#include <span>

#include "engine/jobs/evaluate.h"

namespace hashlife {

struct Plot {
  std::vector<std::string> paths;
  RuleOptions rules;
  // A long range with no stride is sampled.
  Generations generations;
  // By default, the title is made from the file's name if there is only one file.
  std::optional<std::string> title;
  // By default, an axis is logarithmic if its values would otherwise crowd at the low end.
  std::optional<bool> logarithmic_x;
  std::optional<bool> logarithmic_y;
  Selection selection;
  // Each curve ends where this first holds.
  std::optional<Condition> until;
  // The population is divided by the generation to this power: 0, 1 or 2.
  int divisor_power = 0;
};

struct NamedPattern {
  std::string name;
  Pattern pattern;
};

// These chart population against generation. If time or memory runs out or the work is cancelled,
// they still deliver what they have, marked as unfinished, and then throw. So they do after a
// condition that never held.

// Writes a .svg, or to standard output for "-". An error of an input starts with its path.
void plot(const Universe& universe, const Plot& request, const std::string& path,
          const Progress& progress = {});
// Sets `svg`. It takes these patterns in place of the request's paths.
void plot(std::span<const NamedPattern> patterns, const Plot& request, std::string& svg);

}  // namespace hashlife
