#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/tree/tree.h"

namespace hashlife {

// apgsearch's soups. Each is made from the SHA-256 of its name, so a name is all that people need
// to exchange a find.

inline constexpr std::string_view kSoupPrefix = "soup:";

// The text that stands for a soup in place of a file: "soup:NAME" or "soup:SYMMETRY:NAME". Throws
// Failure::kUsage for a symmetry that does not exist. A number may be added to the result, and is
// then added to the name.
std::string soup_path(std::string_view symmetry, std::string_view name);

// The cells of such a text, with the corner of their box at (0, 0).
Tree soup_cells(Store& store, std::string_view path);

}  // namespace hashlife
