#include "cli/commands/pictures.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <sys/ioctl.h>

#include <cstdlib>
#include <filesystem>
#include <vector>

#include "cli/process/signals.h"
#include "cli/terminal/run_status.h"

namespace hashlife::cli {
namespace {

// The terminal's size in pixels, with two rows of them to a line. Two lines are left free for the
// caption and the prompt.
std::pair<int, int> terminal_size() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return {80, 44};
  return {size.ws_col, 2 * std::max(size.ws_row - 2, 1)};
}

std::string axes_text(const Viewport& view) {
  const BigInt west = floor_divide(view.left, view.zoom);
  const BigInt north = floor_divide(view.top, view.zoom);
  return absl::StrCat("x from ", west.str(), " to ",
                      floor_divide(view.left + view.shrink * view.width - 1, view.zoom).str(),
                      ", y from ", north.str(), " to ",
                      floor_divide(view.top + view.shrink * view.height - 1, view.zoom).str(),
                      "\n");
}

std::string caption(const Pattern& frame, const Viewport& view) {
  return absl::StrCat(
      "generation ", brief(frame.generation()), ", population ", brief(frame.population()),
      view.shrink > 1 ? absl::StrCat(", ", brief(view.shrink), " cells to a column") : "", "\n");
}

void draw_in_terminal(const Pattern& pattern, const RenderCommand& command, RunStatus& status) {
  Framing framing = command.framing;
  framing.default_size = terminal_size();
  framing.most_zoom = 2;
  // A terminal has its own letters for these.
  framing.axes = framing.caption = false;
  if (command.framing.axes)
    framing.default_size.second = std::max(framing.default_size.second - 2, 2);
  framing.theme = Theme::kDark;
  const bool in_colour = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  draw_frames(
      pattern, command.generations, framing,
      [&](const Pattern& frame, const Viewport& view, const Image& image) {
        status.write(Stream::kOutput, image.blocks(in_colour) + caption(frame, view) +
                                          (command.framing.axes ? axes_text(view) : ""));
      },
      status.progress());
}

Universe universe_for(const Resources& resources) {
  if (resources.timeout) start_timeout(*resources.timeout);
  return Universe(with_remarks(engine_settings(resources, process_control())));
}

bool would_garble_terminal(const std::optional<std::string>& output) {
  return output == "-" && isatty(STDOUT_FILENO) != 0;
}

}  // namespace

std::pair<int, int> parse_picture_size(const std::string& text) {
  const std::vector<std::string> sides = absl::StrSplit(text, absl::ByAnyChar("xX"));
  std::pair<int, int> size;
  if (sides.size() > 2 || !absl::SimpleAtoi(sides.front(), &size.first) ||
      !absl::SimpleAtoi(sides.back(), &size.second)) {
    throw Error(Failure::kUsage, "--size takes pixels, as in 1920x1080");
  }
  return size;
}

Rect parse_region(const std::string& text) {
  std::vector<BigInt> numbers;
  const std::vector<std::string> parts =
      absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty());
  for (const std::string& part : parts) {
    if (const auto number = parse_number(part)) numbers.push_back(*number);
  }
  if (parts.size() != 4 || numbers.size() != 4 || numbers[2] < 1 || numbers[3] < 1) {
    throw Error(Failure::kUsage, "--region takes the cells X,Y,WIDTH,HEIGHT, as in -10,-10,64,48");
  }
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

int execute(const RenderCommand& command) {
  if (would_garble_terminal(command.output))
    throw Error(Failure::kUsage, "a PNG cannot go to a terminal; leave out -o to draw there");
  const auto threads = allow_threads(command.resources.threads);
  const Universe universe = universe_for(command.resources);
  RunStatus status(command.path != "-");
  try {
    const Pattern pattern = universe.load(command.path, command.rules);
    if (command.output) {
      render(pattern, command.generations, command.framing, *command.output,
             command.frames_per_second, status.progress());
    } else {
      draw_in_terminal(pattern, command, status);
    }
  } catch (const Error&) {
    rethrow_naming(command.path);
  }
  return 0;
}

int execute(const PlotCommand& command) {
  const auto threads = allow_threads(command.resources.threads);
  RunStatus status(!would_garble_terminal(command.output));
  plot(universe_for(command.resources), command.plot, *command.output, status.progress());
  return 0;
}

int execute(const ViewCommand& command) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr &&
      std::getenv("SDL_VIDEODRIVER") == nullptr) {
    throw Error(Failure::kFile, kNoDisplay);
  }
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("hashlife-view");
  execv(program.c_str(), const_cast<char* const*>(command.arguments));
  throw Error(Failure::kFile,
              absl::StrCat("cannot start ", program, ": ", std::generic_category().message(errno),
                           ". It is built where SDL2 is installed; `hashlife render` needs none"));
}

}  // namespace hashlife::cli
