#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "engine/formats/pattern_file.h"
#include "engine/formats/rle.h"
#include "engine/tree/cell_counter.h"
#include "tests/support/catch.h"
#include "tests/support/naive_board.h"
#include "tests/support/refusal.h"

namespace hashlife::testing {
namespace {

namespace fs = std::filesystem;

void save(const PatternFile& pattern, const std::string& path) {
  write_pattern(pattern, CellCounter(pattern.cells.store()).population(pattern.cells), path);
}

PatternFile glider_file(World& world) {
  return {to_tree(world.store, picture(".O ..O OOO "), -1, 5), Rule(), 0, nullptr};
}

constexpr std::string_view kGliderRle =
    "#CXRLE Pos=-1,5\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

std::ptrdiff_t files_in(const TempDir& folder) {
  return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

// Text that would be a directive or data if it were copied as it stands.
std::string awkward_comments() {
  return "#N Name\n#O Author\n#C\n#C   indented\n#c old\n#Generated\n#R not a corner\n#FRAME 0 1\n"
         "A title\n#C \xff 3o$3o!\n#C " +
         std::string(30'000, 'o') + "\nx = 3, y = 3\nbo$2bo$3o! 5o$\n#CXRLE Pos=9,9\n#r 2/2\n#G 7";
}

TEST_CASE("Saving and loading changes nothing", "[formats]") {
  const std::string name = GENERATE("p.rle", "p.mc", "p.RLE.GZ", "p.mc.gz");
  const int seed = GENERATE(range(0, 6));
  CAPTURE(name, seed);
  std::mt19937_64 random(seed);
  Cells cells = soup(random, 200, 25, std::array{1, 50, 100}[seed % 3]);
  cells.merge(moved(soup(random, 20, 20), 5000, -3'000'000'000'000));
  const BigInt x = (BigInt(below(random, 99) - 50) << (seed * 30)) + below(random, 64);
  const BigInt y = (BigInt(below(random, 99) - 50) << (seed * 20)) + below(random, 64);

  World world;
  const PatternFile saved{to_tree(world.store, cells, x, y), rule_of("B36/S23"), x * x, {}};
  const TempDir folder;
  save(saved, folder.path(name));
  const PatternFile loaded = read_pattern(world.store, folder.path(name), {});
  CHECK(to_cells(loaded.cells, x, y) == cells);
  CHECK(loaded.rule == saved.rule);
  CHECK(loaded.generation == saved.generation);
}

TEST_CASE("Every state, rule and grid survives saving, also through Golly", "[formats]") {
  const std::string name = GENERATE("p.rle", "p.mc");
  const std::string text = GENERATE("23/3/2", "345/2/4:T200,150", "2/13/21", "/2/256");
  CAPTURE(name, text);
  std::mt19937_64 random(4);
  World world;
  const TempDir folder;
  const Rule rule = rule_of(text);
  Board board(6);
  board.scatter(random, 50, rule.states());
  std::fill_n(&board.at(0, 3), 64, rule.states() - 1);
  const Tree cells = board.tree(world.store, rule.leaf_level()).moved(-41, 3);
  save({cells, rule, 0, {}}, folder.path(name));
  std::vector<std::string> paths = {folder.path(name)};
  if (run_bgolly("-a Generations -m 0 -o " + folder.path("golly.mc") + " " + folder.path(name))) {
    paths.push_back(folder.path("golly.mc"));
  }
  for (const std::string& path : paths) {
    const PatternFile loaded = read_pattern(world.store, path);
    CHECK(loaded.rule == rule);
    CHECK(Board(loaded.cells.moved(41, -3), 6) == board);
  }
}

TEST_CASE("Plaintext and Life 1.06 hold Life, and refuse other rules", "[formats]") {
  const std::string name = GENERATE("p.cells", "p.lif", "p.LIFE.gz");
  World world;
  const TempDir folder;
  std::mt19937_64 random(5);
  Cells cells = soup(random, 300, 9, 5);
  cells.merge(Cells{{0, 0}, {700, 40}});
  const PatternFile noted = parse(world, "#N Name\n#C 3 4\no!");
  save({to_tree(world.store, cells, -9, 8), Rule(), 0, noted.comments}, folder.path(name));
  std::vector<std::string> paths = {folder.path(name)};
  if (run_bgolly("-a HashLife -m 0 -o " + folder.path("golly.mc") + " " + folder.path(name))) {
    paths.push_back(folder.path("golly.mc"));
  }
  for (const std::string& path : paths) {
    CHECK(to_cells(read_pattern(world.store, path).cells) ==
          (name == "p.cells" ? cells : moved(cells, -9, 8)));
  }
  CHECK(read_pattern(world.store, folder.path(name)).comments->back().ends_with(" 3 4"));

  save({Tree(world.store), Rule(), 0, {}}, folder.path(name));
  CHECK(read_pattern(world.store, folder.path(name)).cells.empty());
  for (const char* rule : {"B36/S23", "B3/S23:T99"}) {
    check_fails(
        [&] {
          save({noted.cells, rule_of(rule), 0, {}}, folder.path(name));
        },
        "lose the rule");
  }
}

TEST_CASE("Loading survives collections", "[formats]") {
  const std::string name = GENERATE("p.rle", "p.mc");
  const TempDir folder;
  World world(std::size_t{64} << 20, 2048);
  for (int seed = 0; seed < 16; ++seed) {
    std::mt19937_64 random(seed);
    Cells cells;
    while (cells.size() < 1000) cells.emplace(below(random, 500), below(random, 500));
    World source;
    save({to_tree(source.store, cells), Rule(), 0, {}}, folder.path(name));
    CHECK(to_cells(read_pattern(world.store, folder.path(name), {}).cells) == cells);
  }
  CHECK(world.store.collections() > 0);
}

TEST_CASE("Files are written in the usual form", "[formats]") {
  World world;
  const TempDir folder;
  const auto text_of = [&](const PatternFile& pattern, const std::string& name) {
    save(pattern, folder.path(name));
    return read_file(folder.path(name));
  };
  CHECK(text_of(glider_file(world), "p.rle") == kGliderRle);
  CHECK(text_of({to_tree(world.store, {{0, 1}}), Rule(), 7, {}}, "p.mc") ==
        "[M2] (hashlife)\n#R B3/S23\n#G 7\n*$\n4 1 0 0 0\n5 0 0 0 2\n");
  CHECK(text_of(glider_file(world), "p.cells") == "!\n.O\n..O\nOOO\n");
  CHECK(text_of(glider_file(world), "p.lif") == "#Life 1.06\n0 5\n1 6\n-1 7\n0 7\n1 7\n");
  CHECK(
      text_of(parse(world, "x=0,y=0,rule=/2/99\nA2.3qB2$X!"), "p.rle").ends_with("\nA2.3qB2$X!\n"));
  const PatternFile empty{Tree(world.store), Rule(), 0, {}};
  CHECK(text_of(empty, "p.rle") == "#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23\n!\n");
  CHECK(text_of(empty, "p.mc") == "[M2] (hashlife)\n#R B3/S23\n");

  std::mt19937_64 random(1);
  const std::string rle = text_of({to_tree(world.store, soup(random, 99, 9)), {}, 0, {}}, "p.rle");
  for (const absl::string_view line : absl::StrSplit(rle, '\n')) CHECK(line.size() <= 70);
}

TEST_CASE("Comments survive round trips and stay comments", "[formats]") {
  World world;
  const TempDir folder;
  PatternFile pattern = read_pattern(world.store, folder.write("in", awkward_comments()), {});
  const std::vector<std::string> comments = *pattern.comments;
  CHECK(std::vector(comments.begin(), comments.begin() + 6) ==
        std::vector<std::string>{"#N Name", "#O Author", "#C", "#C   indented", "#C old",
                                 "#C Generated"});
  CHECK(comments.back() == "#C G 7");
  for (const char* name : {"a.rle", "b.mc", "c.rle"}) {
    save(pattern, folder.path(name));
    pattern = read_pattern(world.store, folder.path(name), {});
    CHECK(*pattern.comments == comments);
    CHECK(to_cells(pattern.cells) == picture(".O ..O OOO "));
    CHECK(pattern.rule == Rule());
    CHECK(pattern.generation == 0);
  }
}

TEST_CASE("bgolly opens our files in the right place", "[formats]") {
  const std::string name = GENERATE("p.rle", "p.mc", "p.rle.gz", "p.mc.gz");
  World world;
  const TempDir folder;
  std::mt19937_64 random(2);
  const Cells cells = moved(soup(random, 70, 40), -1003, 77);
  const PatternFile noted = read_pattern(world.store, folder.write("in", awkward_comments()), {});
  const Rule rule = rule_of("B36/S23");
  save({to_tree(world.store, cells), rule, 5, noted.comments}, folder.path(name));
  // Only its macrocell files keep the position.
  if (!run_bgolly("-a HashLife -m 6 -o '" + folder.path("golly.mc") + "' '" + folder.path(name) +
                  "'")) {
    WARN("skipped: bgolly is not installed");
    return;
  }
  const PatternFile theirs = read_pattern(world.store, folder.path("golly.mc"), {});
  CHECK(theirs.generation == 6);
  CHECK(to_cells(theirs.cells) == naive_step(cells, rule));
}

TEST_CASE("An absurd RLE is refused before anything is written", "[formats]") {
  World world;
  const TempDir folder;
  const PatternFile huge = read_pattern(
      world.store, HASHLIFE_SOURCE_DIR "/tests/inputs/mc-population-beyond-64-bits.mc", {});
  const auto error = error_of([&] { save(huge, folder.path("p.rle")); });
  REQUIRE(error);
  CHECK(error->failure() == Failure::kFile);
  CHECK(std::string(error->what()).find(".mc") != std::string::npos);
  CHECK(files_in(folder) == 0);
}

TEST_CASE("The size of an RLE is not underestimated", "[formats]") {
  const std::int64_t far = 1'000'000'000'000;
  const auto [dx, dy] = GENERATE_COPY(Cell(2, 0), Cell(far, 0), Cell(0, far), Cell(far, far));
  Cells cells;
  for (int i = 0; i < 200; ++i) cells.emplace(i * dx, i * dy);
  World world;
  const TempDir folder;
  const Tree tree = to_tree(world.store, cells);
  save({tree, Rule(), 0, {}}, folder.path("p.rle"));
  const auto size = static_cast<std::int64_t>(fs::file_size(folder.path("p.rle")));
  CHECK(estimated_rle_bytes(200, *bounding_box(tree)) > size * 4 / 5);
}

TEST_CASE("Bad targets are reported and left alone", "[formats]") {
  const TempDir folder;
  const auto check = [](const std::string& path) {
    return failure_of([&] { check_writable(path); });
  };
  CHECK(check(folder.path("p.txt")) == Failure::kUsage);
  CHECK(check(folder.path("p.gz")) == Failure::kUsage);
  CHECK(check(folder.path("missing/p.rle")) == Failure::kFile);
  CHECK(!check(folder.path("p.rle")));
  CHECK(!check("/dev/null"));
  CHECK(files_in(folder) == 0);

  fs::create_directory(folder.path("folder.mc"));
  CHECK(check(folder.path("folder.mc")) == Failure::kFile);
  fs::permissions(folder.write("locked.mc", ""), fs::perms::owner_read);
  CHECK(check(folder.path("locked.mc")) == Failure::kFile);
  fs::create_symlink("loop.mc", folder.path("loop.mc"));
  CHECK(check(folder.path("loop.mc")) == Failure::kFile);
}

TEST_CASE("Saving replaces a file whole, through links, and keeps its mode", "[formats]") {
  World world;
  const TempDir folder;
  const PatternFile pattern = glider_file(world);
  const std::string target = folder.write("target", "old");
  const fs::perms mode = fs::perms::owner_all | fs::perms::group_write;
  fs::permissions(target, mode);
  fs::create_symlink("target", folder.path("link.rle"));

  SECTION("on success") {
    save(pattern, folder.path("link.rle"));
    CHECK(read_file(target) == kGliderRle);
  }
  SECTION("but not at all on failure") {
    world.control.cancel();
    CHECK(failure_of([&] { write_pattern(pattern, 5, folder.path("link.rle")); }) ==
          Failure::kCancelled);
    CHECK(read_file(target) == "old");
  }
  CHECK(fs::status(target).permissions() == mode);
  CHECK(fs::is_symlink(folder.path("link.rle")));
  CHECK(files_in(folder) == 2);
}

TEST_CASE("Pipes are written directly, and a broken one is an error", "[formats]") {
  World world;
  const TempDir folder;
  const std::string pipe = folder.path("pipe");
  REQUIRE(mkfifo(pipe.c_str(), S_IRWXU) == 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  save(glider_file(world), pipe);
  std::string text(kGliderRle.size(), '\0');
  CHECK(read(reader, text.data(), text.size()) == std::ssize(text));
  CHECK(text == kGliderRle);

  OutputFile file(pipe, world.control);
  close(reader);
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  CHECK(failure_of([&] { file.write("o"); }) == Failure::kFile);
  std::signal(SIGPIPE, handler);
}

}  // namespace
}  // namespace hashlife::testing
