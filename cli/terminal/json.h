#pragma once

#include <string>

#include "engine/jobs/row.h"

namespace hashlife::cli {

// One object on one line, in ASCII. Numbers are strings, since most readers would round them.
std::string json_line(const Row& row);

}  // namespace hashlife::cli
