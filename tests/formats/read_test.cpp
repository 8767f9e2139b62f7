#include <absl/strings/str_split.h>

#include <fstream>
#include <map>

#include "engine/api/universe.h"
#include "engine/core/limits.h"
#include "engine/formats/pattern_file.h"
#include "engine/tree/cell_counter.h"
#include "tests/support/catch.h"
#include "tests/support/refusal.h"

namespace hashlife::testing {
namespace {

Cells cells_of(std::string_view text) {
  World world;
  return to_cells(parse(world, text).cells);
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

BigInt big(std::string_view digits) { return BigInt::parse(digits).value(); }

TEST_CASE("Each sample file is read as expected or refused", "[formats]") {
  std::ifstream table(sample("expected.tsv"));
  std::string line;
  REQUIRE(std::getline(table, line));
  while (std::getline(table, line)) {
    INFO(line);
    const std::vector<std::string> row = absl::StrSplit(line, '\t');
    const auto load = [&] { return Universe({.threads = 1}).load(sample(row[0])); };
    if (row[1] == "error") {
      CHECK(failure_of(load) == Failure::kFile);
      continue;
    }
    const Pattern pattern = load();
    CHECK(pattern.rule() == row[2]);
    CHECK(pattern.population().str() == row[3]);
    CHECK(pattern.advance(100).population().str() == row[4]);
  }
}

TEST_CASE("Sample files keep their places and generations", "[formats]") {
  const std::map<std::string, std::pair<Rect, BigInt>> expected = {
      {"rle-clean.rle", {{0, 0, 36, 9}, 0}},
      {"rle-hash-p-first.rle", {{0, 0, 7, 3}, 0}},
      {"rle-hash-r-rule.rle", {{0, 0, 13, 10}, 0}},
      {"rle-gap-1e12.rle", {{0, 0, 1000000000007, 3}, 0}},
      {"rle-gap-wraps-32-bits.rle", {{0, 0, 7, 4294967303}, 0}},
      {"rle-long-line.rle.gz", {{0, 0, 67608, 3}, 0}},
      {"rle-gen-beyond-64-bits.rle", {{-3, -1, 7, 3}, big("10000000000000000000000001")}},
      {"rle-pos-beyond-64-bits.rle",
       {{big("-1000000000000000000000"), big("18446744073709551621"), 7, 3}, 0}},
      {"mc-no-rule.mc.gz", {{-3, -5, 13, 10}, 0}},
      {"mc-two-state.mc", {{-20, -9, 36, 19}, 12345}},
      {"mc-timeline.mc", {{0, -1, 8, 6}, 8}},
      {"cells-ragged.cells", {{0, 0, 12, 12}, 0}},
      {"dblife.l", {{0, 0, 36, 9}, 0}},
      {"life105-blocks.lif", {{-4, -3, 12, 8}, 0}},
      {"life106.lif", {{-7, -4, 13, 10}, 0}},
      {"mcell-generations.mcl", {{-5, -5, 11, 11}, 0}},
      {"grid-plane-centred.rle", {{-4, -3, 9, 7}, 0}},
  };
  for (const auto& [name, place] : expected) {
    INFO(name);
    World world;
    const PatternFile pattern = read_pattern(world.store, sample(name), {});
    CHECK(bounding_box(pattern.cells) == place.first);
    CHECK(pattern.generation == place.second);
  }
}

TEST_CASE("A refusal names the line and the cause", "[formats]") {
  const std::map<std::string, std::string> files = {
      {"bad-truncated.rle.gz", "gzip data is truncated"},
      {"bad-forward-reference.mc", "line 4: a node refers to node 3"},
      {"bad-level-mismatch.mc", "line 5: a child has the wrong level"},
      {"bad-leaf-too-wide.mc", "line 3: a leaf has a row wider than 8"},
      {"bad-unknown-rule.rle", "line 1: rule \"Marmalade\""},
      {"bad-rule-digit.rle", "above 8"},
      {"bad-html-page.rle", "HTML"},
      {"bad-png-image.rle", "PNG"},
      {"bad-empty-file.rle", "empty"},
      {"bad-negative-count.rle", "line 2: unexpected \"-\""},
      {"bad-cut-short.rle", "only 5 of the 9 rows"},
      {"bad-cut-short.mc", "cut short"},
      {"bad-state-out-of-range.rle", "line 2: a cell has state 4"},
      {"bad-life106-half-line.lif", "line 4: a cell needs two coordinates"},
  };
  for (const auto& [name, cause] : files) check_refused(read_file(sample(name)), cause);

  const std::string header = "x = 3, y = 3\n";
  check_refused(header + "o0b!", "line 2: a run count is 0");
  check_refused(header + "o3#C", "line 2: a run count has no");
  check_refused(header + "o$o$o3", "cut short");
  check_refused(header + "o$o$", "only 2 of the 3 rows");
  check_refused(header + "A\r\n\r\nD!", "line 4: a cell has state 4");
  check_refused(header + "2pA!", "state 25");
  check_refused(header + "o\x1b!", "\"\\x1b\"");
  check_refused(header + std::string("o\0o!", 4), "\"\\x00\"");
  check_refused(header + "o$o$o\n" + header + "o!", "line 3: a second header");
  check_refused(header + "yP!", "state 256");
  check_refused(header + repeated("o$\r\n", 200'000) + "?", "line 200002:");
  check_refused("x = 3\no!", "line 1: the header");
  check_refused("x = 3, y = three\no!", "line 1: the header's y");
  check_refused("x = 3, y = 1, rule B36/S23\no!", "line 1: the header's rule");
  check_refused("A glider\nbo$2bo$3o!", "line 2: RLE data that follows other text");
  check_refused("#C nothing else\n", "only comments");
  check_refused("#CXRLE Pos=1\no!", "line 1: the y of Pos");
  check_refused("#CXRLE Gen=-1\no!", "negative");
  check_refused(std::string("\xff\xfeo\0!", 5), "UTF-16");
  check_refused("[M2]\n1 0 2 0 0\n", "line 2: a cell has state 2");
  check_refused("[M2]\n*$\n4 1 0 0", "line 3: a node needs");
  check_refused("[M2]\n*$\n4 1 0 0 0 0", "line 3: unexpected");
  check_refused("[M2]\n*$\n4 1 0 0 123456789012", "node 123456789012");
  check_refused("[M2]\n$$$$$$$$*$\n", "more than 8 rows");
  check_refused("[M2] #R B3/S23 *$ 4 1 0 0 0", "line breaks");
  check_refused("[M2]\n*$\n1 0 0 0 1\n", "line 3: the file has both");
  check_refused("!Name: nothing\n", "only comments");
  check_refused("!\n.O.\n..Q\n", "line 3: unexpected \"Q\"");
  check_refused("!\n.O. ..O OOO\n", "line 2: spaces");
  check_refused("!\n O\n  O\nOOO\n", "line 3: spaces");
  check_refused(" O\nO O\n O\n", "spaces");
  check_refused("!\n3.O\n12", "a count has no");
  check_refused("1 0\n2 1\n", "#Life 1.06");
  check_refused("#Life 1.06 1 0 2 1", "line breaks");
  check_refused("#Life 1.06\n1 0\n2 1.5\n", "line 3: a coordinate");
  check_refused("#Life 1.06\n1 0 2\n", "line 2: a cell needs two");
  check_refused("#Life 1.05\n#P 3\n*\n", "line 2: a block's corner");
  check_refused("#MCell 4\n#GAME Vote for Life\n#RULE 56789\n#L A\n", "\"Vote for Life\"");
  check_refused("#MCell 4\n#L A$3", "cut short");
  check_refused("#MCell 4\n#L A\n#RULE 23/36\n", "line 3: #RULE comes after");
  check_refused(header + "bo$2bo$3o\n\nsorry\n", "line 4: the data has no !");
  check_refused("!\n.O\nsome words\nOOO\n", "line 3: unexpected");
  check_refused("xs5_33", "has 4 cells");
  check_refused("xq4_153y", "cut short");
  check_refused("xq4_15\n3", "more follows");
  check_refused("xq4_153_3", "more than two states");
  check_refused("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells");

  std::string gzip = read_file(sample("rle-gzip-unnamed.rle"));
  gzip[gzip.size() - 6] ^= 1;
  check_refused(gzip, "checksum");
}

TEST_CASE("Files beyond a limit are refused by its name", "[formats]") {
  const std::string longest(limits::kDigits, '9');
  World world;
  const Tree far = parse(world, "#CXRLE Pos=-" + longest + ",0\n" + longest + "bo!").cells;
  CHECK(to_cells(far) == Cells{{0, 0}});
  check_refused("9" + longest + "bo!", "3000 digits");
  check_refused("#CXRLE Gen=9" + longest + "\no!", "3000 digits");
  check_refused("[M2]\n10001 0 0 0 0\n", "line 2: the pattern is beyond the limit of 2^10000");
  check_refused("#C " + std::string(limits::kCommentBytes, 'c'), "16 MiB");
}

TEST_CASE("A glider reads the same however it is saved or pasted", "[formats]") {
  const std::string header = "x = 3, y = 3, rule = B3/S23\n";
  const std::string text = GENERATE_COPY(
      Catch::Generators::as<std::string>(), "bo$2bo$3o",
      "```rle\n" + header + "bo$2bo$3o\n```\nNice!", "`bo$2bo$3o!`",
      header + ".A$\n#C halfway\n2.A$3A!", "#r nonsense?\n#r 99/9\n" + header + "bo$2bo$3o!",
      "x\xc2\xa0=\xc2\xa0 3, y = 3, rule = Conway's Life\n\tbo$2bo$3o!\x1a",
      "#CXRLE Pos=5,5\n" + header + "#CXRLE Pos=-1,0\n2bo$3bo$b3o!",
      std::string("\xfe\xff\0b\0o\0$\0\x32\0b\0o\0$\0\x33\0o", 20),
      "[M2]\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2",
      "\xef\xbb\xbfLook:\r\n [code][M2]\r\n $$$$$$$.*$ \r\n ..*$***$\r\n 4  0 1\t0 2[/code]",
      "[M2]\n1 0 0 0 1\n1 0 0 1 1\n1 1 0 1 0\n2 0 0 1 0\n2 2 3 0 0\n3 0 4 0 5\n",
      "!Name: glider\r\n.O.\r\n..O\r\nOOO", "\t.*.\n\t..*\n\t***\n", "!\n.o \n2.o\n3o\n",
      "A glider:\n```\n.X.\n..X\nXXX\n```\nIt moves.", "[code].O\n..O\nOOO[/code]",
      "***\n!important\n" + header + "bo$2bo$3o!", ".A$2.A$3A!",
      "#Life 1.05\n#N\n#P\n.*\n\n..*\n#P 0 2\n***\n", "#D no first line\n#P 0 0\n.*\n..*\n***",
      "#life 1.06\n2 2\n 1\t0\n2,1\n0; 2\n+1 2\n2 2", "#MCell 4.20\n#GAME Life\n#L .A$2\n#L .B$3aC",
      "Here it is:\n.O\n..O\nOOO\n\nThanks for looking!", "!\r\r\n.O\r\r\n..O\r\r\nOOO\r\r\n",
      "Try this: [code=rle]" + header + "bo$2bo$3o![/code]",
      "Code: Select all" + header + "bo$2bo$3o!",
      "> #CXRLE Pos=-1,0\n> " + header + "> 2bo$3bo$\n> b3o!",
      "x = number of cells\n" + header + "bo$2bo$3o!",
      "#N Glider #CXRLE Pos=-1,0 #C joined x = 3, y = 3 2bo$3bo$b3o!",
      "x\xa0=\xa0"
      "3, y = 3\nbo$2bo$3o!",
      "[M2]\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\nThat is all.",
      "https://catagolue.hatsya.com/object/xq4_456/b3s23", "xq4_456",
      " `xq4_456/b3s23`\nA glider.");
  INFO(text);
  CHECK(cells_of(text) == picture(".O ..O OOO "));
}

TEST_CASE("A picture below a title keeps its first rows", "[formats]") {
  CHECK(cells_of("Name: thing\n\n**\n**\n.*\n") == picture("OO OO .O "));
  CHECK(cells_of("Blinker:\nOOO\n") == picture("OOO "));
}

TEST_CASE("Line ends are the same across the ends of buffers", "[formats]") {
  for (const char* comment : {"!", "!a", "!ab", "!abc", "!abcd"}) {
    World world;
    const Tree column = parse(world, comment + repeated("\r\r\n.O", 120'000)).cells;
    CHECK(bounding_box(column) == Rect{1, 0, 1, 120'000});
  }
}

TEST_CASE("Macrocell roots may be smaller than a leaf, or absent", "[formats]") {
  CHECK(cells_of("[M2]\n").empty());
  CHECK(cells_of("[M2]\n1 1 0 0 1\n") == Cells{{-1, 0}, {0, 1}});
  CHECK(cells_of("[M2]\n*$\n") == Cells{{-4, -3}});
}

TEST_CASE("A replaced rule need not be one that we know", "[formats]") {
  World world;
  const RuleOptions seeds = {"B2/S"};
  const PatternFile rle =
      parse(world, "x = 1, y = 1, rule = Mine\no!\n@RULE Mine\n@TABLE\n", seeds);
  CHECK(rle.rule.str() == "B2/S");
  CHECK(rle.comment_lines().empty());
  CHECK(parse(world, "[M2]\n#R Mine\n*$\n", seeds).rule.str() == "B2/S");
}

TEST_CASE("Each format's own way of giving a rule is heeded", "[formats]") {
  World world;
  for (const char* text :
       {"#Life 1.05\n#R 23/36\n*", "#R 23/36\n#P 0 0\n*", "xs4_33/b36s23", "#r 23/36\n.O\n",
        "#N Joined x = 1, y = 1, rule = B36/S23\no!", "rule = B36/S23\nx = 1, y = 1\no!",
        "x = 1, y = 1,\nrule = B36/S23\no!", "x = 1, y = 1, rule =\nB36/S23\no!",
        "[M2]\n#r B36/S23\n*$", "#R B36/S23\n[M2]\n*$", "xs4_33 in B36/S23", "!Rule: HighLife\nO",
        "#MCell\n#GOLLY HighLife\n#RULE 1,0\n#L A"}) {
    INFO(text);
    CHECK(parse(world, text).rule.str() == "B36/S23");
  }
  CHECK(parse(world, "x = 1, y = 1, rule = B36/S23:T10, 20 o!").rule.str() == "B36/S23:T10,20");
  CHECK(parse(world, "x = 1, y = 1, rule = B36/S23:P5\no!", {":T9"}).rule.str() == "B36/S23:T9,9");
  CHECK(parse(world, "#MCell\n#BOARD 8x6\n#L A").rule.str() == "B3/S23:P8,6");
}

TEST_CASE("A file's grid drops the cells outside it, but a caller's loses none", "[formats]") {
  World world;
  const std::string wide = "x = 9, y = 1, rule = B3/S23:T4,4\n9o!";
  CHECK(bounding_box(parse(world, wide).cells) == Rect{-2, -2, 4, 1});
  CHECK(bounding_box(parse(world, wide, {":T9,0"}).cells) == Rect{-4, 0, 9, 1});
  CHECK(bounding_box(parse(world, "!\nOOOO", {":P4"}).cells) == Rect{-2, -1, 4, 1});
  check_fails([&] { parse(world, wide, {":T8"}); }, "does not fit the grid :T8,8");
}

TEST_CASE("A long list of coordinates needs no more memory than its tree", "[formats]") {
  std::mt19937_64 random(3);
  std::string text = "#Life 1.06\n";
  Cells cells;
  for (int i = 0; i < 100'000; ++i) {
    const Cell cell(below(random, 300) - 200, below(random, 300) - 77);
    cells.insert(cell);
    text += std::to_string(cell.first) + " " + std::to_string(cell.second) + "\n";
  }
  World world(std::size_t{2} << 20);
  CHECK(to_cells(parse(world, text).cells) == cells);
  CHECK(bounding_box(parse(world, "#Life 1.06\n-100000000000000000000 5\n0 5").cells) ==
        Rect{big("-100000000000000000000"), 5, big("100000000000000000001"), 1});
}

TEST_CASE("Long runs of live cells cost nothing", "[formats]") {
  World world(std::size_t{4} << 20);
  const Tree tree = parse(world, "3b1000000000000o$70b999999999000o5bo40$2o!").cells;
  CHECK(CellCounter(world.store).population(tree) == 1999999999003);
  CHECK(bounding_box(tree) == Rect{0, 0, 1000000000003, 42});
}

TEST_CASE("Random RLE gives the cells that it lists", "[formats]") {
  std::mt19937_64 random(GENERATE(range(0, 12)));
  const int longest = std::array{1, 4, 70, 300}[below(random, 4)];
  const Cell corner(below(random, 200) - 100, below(random, 200) - 100);
  std::string text = "#CXRLE Pos=" + std::to_string(corner.first) + "," +
                     std::to_string(corner.second) + "\nx = 0, y = 0\n";
  Cells cells;
  Cell at = corner;
  for (int item = 0; item < 20'000 / (longest + 4); ++item) {
    const int count = 1 + below(random, longest);
    const char symbol = below(random, 40) == 0 ? '$' : "bo"[below(random, 2)];
    text += (count > 1 ? std::to_string(count) : "") + symbol;
    if (below(random, 30) == 0) text.insert(text.size() - 1, "\n");
    for (int i = 0; i < count; ++i) {
      if (symbol == 'o') cells.insert(at);
      at = symbol == '$' ? Cell(corner.first, at.second + 1) : Cell(at.first + 1, at.second);
    }
  }
  CHECK(cells_of(text) == cells);
}

TEST_CASE("Reading stops when it is cancelled or outgrows its budget", "[formats]") {
  World world(std::size_t{2} << 20);
  CHECK(failure_of([&] { parse(world, repeated("o99b", 100'000)); }) == Failure::kMemory);
  CHECK(failure_of([&] { parse(world, repeated("#C\n", 100'000)); }) == Failure::kMemory);
  world.control.cancel();
  CHECK(failure_of([&] { parse(world, "o!"); }) == Failure::kCancelled);
}

TEST_CASE("Older programs' forms of a glider are that glider") {
  World world;
  const std::string text = GENERATE(
      "x = 3, y = 3, h = 1, rule = B3/S23, v = -1\nbo$2bo$3o!",
      "x=3,y=3,rule=B3/S23,skip=1\nbo$2bo$3o!", "x = 3, y = -3, rule = Life, fps = 10 bo$2bo$3o7!",
      "bx$2bx$3x!", "bz$2by$xyz!", "  .O\n  ..O\n  OOO\n", "#A\n1 0\n2 1\n#R\n0 2\n1 2\n2 2\n",
      "#N glider\n#R\n1,0\n2,1\n0,2\n1,2\n2,2\n", "box!\nx = 3, y = 3\nbo$2bo$3o!");
  CAPTURE(text);
  const PatternFile file = parse(world, text);
  CHECK(file.rule == Rule());
  CHECK(to_cells(file.cells) == picture(".O. ..O OOO"));
}

TEST_CASE("What only looks like those forms is refused") {
  check_refused("x = 3, y = 3, rul = B36/S23\nbo$2bo$3o!", "rule = B3/S23");
  check_refused("x = 3, y = 3, rules = B36/S23\nbo$2bo$3o!", "rule = B3/S23");
  check_refused(" O\nOOO\n", "spaces");
  check_refused("\tOO\n OO\n", "spaces");
  check_refused("#MCell 4.00\n#GAME Rules table\n#RULE 1,0,1,0,0,0,1\n#L A\n", "not supported");
}

}  // namespace
}  // namespace hashlife::testing
