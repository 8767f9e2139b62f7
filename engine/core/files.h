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

// Follows symbolic links to the path that they finally name. Unlike std::filesystem::canonical,
// this also works if that file does not exist yet. The links must not form a loop.
std::filesystem::path resolve_links(std::filesystem::path path);

// Throws Failure::kFile with the system's words for an errno.
[[noreturn]] void throw_system_error(int code);
// Writes all the bytes, without buffering. Throws Failure::kFile if that fails. It checks `control`
// after each partial or interrupted write, so a stalled reader does not prevent a stop.
void write_all(int descriptor, std::string_view bytes, const Control& control);
// Runs an action that writes to `path`, and turns any Failure::kFile from it into a WriteError that
// names the path.
void naming_path_in_errors(const std::string& path, absl::FunctionRef<void()> action);

}  // namespace hashlife
