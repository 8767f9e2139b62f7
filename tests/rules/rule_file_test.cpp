#include <absl/strings/str_cat.h>

#include <algorithm>
#include <filesystem>

#include "engine/rules/cell_rule.h"
#include "engine/tree/cell_counter.h"
#include "tests/support/refusal.h"

namespace hashlife::testing {
namespace {

std::string table_text(int states, const std::string& neighbourhood, const std::string& symmetries,
                       const std::string& body) {
  return absl::StrCat("@RULE Mine\n@TABLE\nn_states:", states, "\nneighborhood:", neighbourhood,
                      "\nsymmetries:", symmetries, "\n", body);
}

constexpr std::string_view kLoneCell = "x = 1, y = 1, rule = Mine\nA!\n";

std::string with_pattern(const std::string& rule_text) {
  return std::string(kLoneCell) + rule_text;
}

int next_under(const Rule& rule, const CellRule::Block& block) {
  std::array<std::uint8_t, 9 + CellPass::kSlack> from{};
  std::ranges::copy(block, from.begin());
  std::uint8_t to = 0;
  std::get<std::shared_ptr<const CellRule>>(rule.definition().transition)
      ->advance({&from[4], &to, 3, 1, 1});
  return to;
}

TEST_CASE("A table applies its first matching transition, under its symmetries") {
  World world;
  const auto rule = [&](const char* neighbourhood, const char* symmetries, const char* body) {
    return parse(world, with_pattern(table_text(4, neighbourhood, symmetries, body))).rule;
  };
  const Rule turning =
      rule("vonNeumann", "rotate4", "var a={2,3}\nvar b={a}\n1,a,a,0,0,a\n1,a,b,0,0,0\n012003");
  CHECK(next_under(turning, {3, 0, 3, 2, 1, 0, 3, 2, 3}) == 2);
  CHECK(next_under(turning, {0, 0, 0, 2, 1, 0, 0, 3, 0}) == 0);
  CHECK(next_under(turning, {0, 0, 0, 2, 1, 2, 0, 0, 0}) == 1);
  CHECK(next_under(turning, {0, 0, 0, 0, 0, 1, 0, 2, 0}) == 3);
  CHECK(next_under(turning, {0, 0, 0, 0, 0, 2, 0, 1, 0}) == 0);

  const Rule mirrored = rule("Moore", "reflect_horizontal", "0,1,2,0,0,0,0,0,0,3 # comment");
  CHECK(next_under(mirrored, {2, 1, 0, 0, 0, 0, 0, 0, 0}) == 3);
  CHECK(next_under(mirrored, {0, 0, 0, 0, 0, 0, 0, 1, 2}) == 0);
  const Rule hexagonal = rule("hexagonal", "rotate3", "0,1,0,0,0,0,0,2");
  CHECK(next_under(hexagonal, {0, 0, 3, 0, 0, 0, 3, 0, 1}) == 2);
  CHECK(next_under(hexagonal, {0, 0, 0, 0, 0, 1, 0, 0, 0}) == 0);
  CHECK(next_under(rule("oneDimensional", "reflect", "0,1,2,3"), {1, 1, 1, 2, 0, 1, 1, 1, 1}) == 3);
}

TEST_CASE("Under permute, only the numbers of neighbours in each state count") {
  World world;
  const Rule wires = parse(world, "x = 1, y = 1, rule = wireworld\nA!").rule;
  std::mt19937_64 random(41);
  for (int round = 0; round < 3000; ++round) {
    CellRule::Block block{};
    for (std::uint8_t& state : block) state = below(random, 4);
    const auto heads = std::ranges::count(block, 1);
    const int own = block[CellRule::kC];
    REQUIRE(next_under(wires, block) ==
            (own == 3 ? (heads == 1 || heads == 2 ? 1 : 3) : (own == 0 ? 0 : own + 1)));
  }
}

// Each cell takes the state of its western neighbour.
constexpr std::string_view kEastwardTree =
    "@RULE Mine\n@TREE\nnum_states=3\nnum_neighbors=4\nnum_nodes=11\n1 0 0 0\n1 1 1 1\n1 2 2 2\n"
    "2 0 0 0\n2 1 1 1\n2 2 2 2\n3 3 3 3\n3 4 4 4\n3 5 5 5\n4 6 7 8\n5 9 9 9\n@COLORS\n1 9 9 9\n";

TEST_CASE("A rule file is found in the pattern, beside it or in a folder, and is saved with it") {
  World world;
  const TempDir folder;
  const TempDir rules;
  const std::string tree(kEastwardTree);
  const std::string pattern = folder.write("p.rle", kLoneCell);
  const auto check = [&](const PatternFile& file) {
    CHECK(next_under(file.rule, {1, 1, 1, 2, 0, 1, 1, 1, 1}) == 2);
    CHECK(file.comment_lines().empty());
    for (const char* name : {"saved.rle", "saved.mc"}) {
      const TempDir elsewhere;
      write_pattern(file, 1, elsewhere.path(name));
      CHECK(read_pattern(world.store, elsewhere.path(name)).rule == file.rule);
    }
  };
  check(parse(world, with_pattern(tree)));
  check(parse(world, "[code]" + tree + "[/code]\n[code]" + std::string(kLoneCell) + "[/code]"));
  check(parse(world, "x = 1, y = 1\nA!\n" + tree));
  const std::string described =
      "@RULE Mine\n`Quoted'\n```\nx = 1, y = 1\no!\n```" + tree.substr(tree.find('\n'));
  check(parse(world, with_pattern(described)));
  check(parse(world, described + std::string(kLoneCell)));
  check_fails([&] { read_pattern(world.store, pattern); }, "line 1: rule \"Mine\" is unknown");
  std::filesystem::copy(rules.write("Mine.rule", "\xef\xbb\xbf" + tree), folder.path("Other.rule"));
  check(read_pattern(world.store, pattern, {.folders = {rules.path()}}));
  check(read_pattern(world.store, pattern, {"Other"}));
}

TEST_CASE("Remarks in a table, and a post's words after it, change nothing") {
  World world;
  for (const char* body : {"0,1,0,0,0,2 birth", "010002 birth", "0,1,0,0,0,2;",
                           "0,1,0,0,0,2\nHere, have a pattern:\n"}) {
    CAPTURE(body);
    const Rule rule =
        parse(world, table_text(3, "vonNeumann", "none", body) + "\n" + std::string(kLoneCell))
            .rule;
    CHECK(next_under(rule, {0, 1, 0, 0, 0, 0, 0, 0, 0}) == 2);
  }
}

TEST_CASE("A long table heeds a stop") {
  World world;
  const Rule rule =
      parse(world, with_pattern(table_text(3, "Moore", "permute", "0100000002"))).rule;
  world.control.cancel();
  CHECK(failure_of([&] { next_under(rule, {1}); }) == Failure::kCancelled);
}

TEST_CASE("A rule's name never leads out of the folders") {
  World world;
  const TempDir folder;
  std::filesystem::create_directory(folder.path("inner"));
  const std::string outside = folder.write("Mine.rule", kEastwardTree);
  for (const std::string& name : {std::string("../Mine"), outside.substr(0, outside.rfind('.'))}) {
    const std::string pattern =
        folder.write("inner/p.rle", "x = 1, y = 1, rule = " + name + "\nA!");
    check_fails([&] { read_pattern(world.store, pattern); }, "is unknown");
  }
}

TEST_CASE("A table of two states steps a cell to a bit") {
  World world;
  const Rule rule =
      parse(world, with_pattern(table_text(2, "vonNeumann", "permute", "010001\n100000"))).rule;
  CHECK(std::get<BlockRule>(rule.definition().transition).lives ==
        BlockRule::totalistic(0b10, 0b11110, BlockRule::kVonNeumann).lives);
}

TEST_CASE("A faulty rule file is refused with its line") {
  const auto table = [](const std::string& body, int states = 3) {
    return with_pattern(table_text(states, "vonNeumann", "none", body));
  };
  check_refused(table("0,1,0,0,2"), "line 6 of its definition: a transition has 5 entries, not 6");
  check_refused(table("0,1,0,0,q,2"), "\"q\" is not a variable");
  check_refused(table("0,1,0,0,3,2"), "from 0 to 2");
  check_refused(table("var a={1,2}\n0,1,0,0,0,a"), "not among the inputs");
  check_refused(table("stray words\n010002"), "no transition: \"stray words\"");
  check_refused(table("q,1,0,0,0,2"), "\"q\" is not a variable");
  check_refused(table("000001"), "birth in empty space");
  check_refused(table("", 257), "n_states");
  check_refused(with_pattern(table_text(3, "Margolus", "none", "")),
                "\"margolus\" is not supported");
  check_refused(with_pattern(table_text(3, "Moore", "rotate3", "")), "\"rotate3\"");
  check_refused("x = 1, y = 1, rule = Life\no!\n" + std::string(kEastwardTree), "defines \"Mine\"");
  check_refused(std::string(kEastwardTree), "a rule file, not a pattern");

  std::string all = "var a={0";
  for (int state = 1; state < 256; ++state) absl::StrAppend(&all, ",", state);
  check_refused(table(all + "}\nvar b={a}\nvar c={a}\na,a,b,b,c,c", 256), "1000000 transitions");

  const auto tree = [](const std::string& from, const std::string& to) {
    std::string text(kEastwardTree);
    return with_pattern(text.replace(text.find(from), from.size(), to));
  };
  check_refused(tree("4 6 7 8", "4 6 7 9"), "no earlier node 9");
  check_refused(tree("4 6 7 8", "4 6 7 5"), "wrong depth");
  check_refused(tree("1 2 2 2", "1 2 2 3"), "no state 3");
  check_refused(tree("5 9 9 9\n", ""), "10 nodes, not 11");
}

}  // namespace
}  // namespace hashlife::testing
