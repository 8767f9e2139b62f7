#pragma once

#include <optional>

#include "engine/rules/rule.h"

namespace hashlife {

// John von Neumann's automaton JvN29, Renato Nobili's Nobili32 and Tim Hutton's Hutton32, in any
// letter case. Nothing for another name.
std::optional<Rule::Definition> von_neumann_rule(const std::string& name, Budget& budget);

}  // namespace hashlife
