#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hashlife {

// The user's choices about which rule a pattern runs under, and where rule files are found.
struct RuleOptions {
  // Replaces the rule that the pattern names, which then need not be one that the engine knows.
  std::optional<std::string> rule;
  // Folders to search for rule files, after the pattern's folder and before that of an installed
  // Golly.
  std::vector<std::filesystem::path> folders;
};

}  // namespace hashlife
