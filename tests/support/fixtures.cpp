#include "tests/support/fixtures.h"

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

#include "engine/tree/cell_counter.h"

namespace hashlife::testing {
namespace {

Id build(PinnedIds& pins, const std::vector<Cell>& cells, int level) {
  if (cells.empty()) return kEmpty;
  if (level == kLeafLevel) {
    Leaf leaf{};
    for (const auto& [x, y] : cells) leaf.rows.at(y % kLeafSide) |= 1U << (x % kLeafSide);
    return pins.add(pins.store().intern(leaf));
  }
  std::array<std::vector<Cell>, 4> parts;
  for (const auto& [x, y] : cells) {
    parts.at((x >> (level - 1) & 1) + 2 * (y >> (level - 1) & 1)).emplace_back(x, y);
  }
  const Quad quad{build(pins, parts[0], level - 1), build(pins, parts[1], level - 1),
                  build(pins, parts[2], level - 1), build(pins, parts[3], level - 1)};
  return pins.add(pins.store().intern(quad));
}

void list(const Store& store, Id id, int level, const BigInt& x, const BigInt& y, Cells& cells) {
  if (id == kEmpty) return;
  if (level == kLeafLevel) {
    for (int i = 0; i < kLeafSide * kLeafSide; ++i) {
      if ((store.leaf(id).rows.at(i / kLeafSide) >> (i % kLeafSide) & 1) == 0) continue;
      cells.emplace((x + i % kLeafSide).to_int64().value(), (y + i / kLeafSide).to_int64().value());
    }
    return;
  }
  const BigInt half = BigInt::power_of_two(level - 1);
  for (int i = 0; i < 4; ++i) {
    list(store, store.quad(id).children().at(i), level - 1, x + half * (i % 2), y + half * (i / 2),
         cells);
  }
}

}  // namespace

Rule rule_of(std::string_view text) {
  static Budget budget(std::size_t{1} << 30);
  return Rule::parse(text, budget);
}

std::string sample(const std::string& name) { return HASHLIFE_SOURCE_DIR "/tests/inputs/" + name; }

PatternFile parse(World& world, std::string_view text, const RuleOptions& rules) {
  const TempDir folder;
  return read_pattern(world.store, folder.write("pattern", text), rules);
}

Cells picture(std::string_view rows) {
  Cells cells;
  Cell at;
  for (const char c : rows) {
    if (c == 'O') cells.insert(at);
    at = c == ' ' ? Cell(0, at.second + 1) : Cell(at.first + 1, at.second);
  }
  return cells;
}

int below(std::mt19937_64& random, int bound) {
  return static_cast<int>(random() % static_cast<unsigned>(bound));
}

Cells soup(std::mt19937_64& random, int width, int height, int percent_alive) {
  Cells cells;
  for (int i = 0; i < width * height; ++i) {
    if (below(random, 100) < percent_alive) cells.emplace_hint(cells.end(), i / height, i % height);
  }
  return cells;
}

Cells moved(const Cells& cells, std::int64_t dx, std::int64_t dy) {
  Cells result;
  for (const auto& [x, y] : cells) result.emplace_hint(result.end(), x + dx, y + dy);
  return result;
}

Tree to_tree(Store& store, const Cells& cells, const BigInt& x, const BigInt& y) {
  Cell corner;
  for (const Cell& cell : cells) {
    corner = {std::min(corner.first, cell.first), std::min(corner.second, cell.second)};
  }
  const Cells local = moved(cells, -corner.first, -corner.second);
  int level = Tree::kMinLevel;
  for (const Cell& cell : local) {
    level = std::max(level, BigInt(cell.first | cell.second).bit_width());
  }
  PinnedIds pins(store);
  return {store, build(pins, {local.begin(), local.end()}, level), level, x + corner.first,
          y + corner.second};
}

Cells to_cells(const Tree& tree, const BigInt& x, const BigInt& y) {
  Cells cells;
  list(tree.store(), tree.root(), tree.level(), tree.x() - x, tree.y() - y, cells);
  return cells;
}

std::string summary(const Tree& tree) {
  const auto box = bounding_box(tree);
  return box.value_or(Rect()).x.str() + "," + box.value_or(Rect()).y.str() + " " +
         CellCounter(tree.store()).digest(tree, box);
}

std::optional<Error> error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

std::optional<Failure> failure_of(const std::function<void()>& action) {
  const auto error = error_of(action);
  return error ? std::optional(error->failure()) : std::nullopt;
}

TempDir::TempDir() {
  std::string name = std::filesystem::temp_directory_path() / "hashlife-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  folder_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string TempDir::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
  return path(name);
}

std::string read_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::optional<std::string> run_bgolly(const std::string& arguments) {
  constexpr int kNotFound = 127;
  const TempDir folder;
  const std::string command = "bgolly " + arguments + " > '" + folder.path("out") + "' 2>&1";
  const int status = std::system(command.c_str());
  if (WEXITSTATUS(status) == kNotFound) return std::nullopt;
  return read_file(folder.path("out"));
}

}  // namespace hashlife::testing
