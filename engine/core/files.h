#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/core/control.h"

namespace hashlife {

bool is_standard_output(const std::string& path);
// True for "-", devices and pipes, which are written directly because they cannot be replaced.
bool is_stream(const std::string& path);

// Whether writing to one would change or replace the other. Neither needs to exist.
bool is_same_file(const std::string& one, const std::string& other);

// Unlike std::filesystem::canonical, this also follows a link to a file that does not exist yet.
std::filesystem::path behind_links(std::filesystem::path path);

// Throws Failure::kFile with the system's words for an errno.
[[noreturn]] void throw_system_error(int code);
// Unbuffered. Throws as above, or what the control throws while the reader stalls.
void write_all(int descriptor, std::string_view bytes, const Control& control);
// Turns the Failure::kFile of an action on a file into a WriteError that names it.
void naming_path_in_errors(const std::string& path, absl::FunctionRef<void()> action);

}  // namespace hashlife
