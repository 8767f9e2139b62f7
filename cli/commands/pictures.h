#pragma once

#include <optional>
#include <string>

#include "cli/process/resources.h"
#include "engine/jobs/pictures.h"
#include "engine/jobs/plot.h"

namespace hashlife::cli {

struct RenderCommand {
  std::string path;
  RuleOptions rules;
  Generations generations;
  Framing framing;
  double frames_per_second = 12;
  // The file to write. Without one, the picture is drawn in the terminal.
  std::optional<std::string> output;
  Resources resources;
};

struct PlotCommand {
  Plot plot;
  std::optional<std::string> output;
  Resources resources;
};

struct ViewCommand {
  std::optional<std::string> path;
  RuleOptions rules;
  Resources resources;
  // This program's argv, which is passed on to the window's program.
  const char* const* arguments = nullptr;
};

// These parse text such as "800x600" and "-10,-10,64,48". Both throw Failure::kUsage.
std::pair<int, int> parse_picture_size(const std::string& text);
Rect parse_region(const std::string& text);

// These return 0, or throw.
int execute(const RenderCommand& command);
int execute(const PlotCommand& command);
// Replaces this process with hashlife-view, a separate program so that this one needs no SDL.
[[noreturn]] int execute(const ViewCommand& command);

inline constexpr const char* kNoDisplay =
    "there is no display for a window; `hashlife render` draws in the terminal or to a file";

}  // namespace hashlife::cli
