// Rule::parse(), which turns the name that a user or a file gives into the rule itself.
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/core/printable.h"
#include "engine/rules/notation.h"
#include "engine/rules/scanner.h"
#include "engine/rules/super_rule.h"
#include "engine/rules/von_neumann.h"

namespace hashlife {
namespace {

using Definition = Rule::Definition;

// Names are compared in lower case, without spaces and punctuation.
constexpr std::array<std::pair<std::string_view, std::string_view>, 24> kNames = {{
    {"life", "B3/S23"},
    {"conway", "B3/S23"},
    {"conwayslife", "B3/S23"},
    {"gameoflife", "B3/S23"},
    {"conwaysgameoflife", "B3/S23"},
    {"highlife", "B36/S23"},
    {"seeds", "B2/S"},
    {"daynight", "B3678/S34678"},
    {"dayandnight", "B3678/S34678"},
    {"lifewithoutdeath", "B3/S012345678"},
    {"morley", "B368/S245"},
    {"maze", "B3/S12345"},
    {"mazectric", "B3/S1234"},
    {"replicator", "B1357/S1357"},
    {"diamoeba", "B35678/S5678"},
    {"2x2", "B36/S125"},
    {"34life", "B34/S34"},
    {"drylife", "B37/S23"},
    {"pedestrianlife", "B38/S23"},
    {"tlife", "B3/S2-i34q"},
    {"briansbrain", "/2/3"},
    {"starwars", "345/2/4"},
    {"bosco", "R5,C0,M1,S34..58,B34..45,NM"},
    {"boscosrule", "R5,C0,M1,S34..58,B34..45,NM"},
}};

// Two digits for each weight of a Larger than Life rule at the longest range.
constexpr std::size_t kLongestRule = std::size_t{1} << 21;

std::optional<Definition> from_notation(const std::string& text, bool has_suffix = false) {
  if (auto rule = parse_map(text, has_suffix)) return rule;
  const std::string lower = absl::StrReplaceAll(
      absl::AsciiStrToLower(text), {{" / ", "/"}, {"/ ", "/"}, {" /", "/"}, {", ", ","}});
  for (const auto parse : {parse_counts, parse_wolfram, parse_larger_than_life}) {
    if (auto rule = parse(lower)) return rule;
  }
  return std::nullopt;
}

std::optional<Definition> from_common_name(const std::string& text) {
  std::string name = absl::StrReplaceAll(absl::AsciiStrToLower(text), {{"\u2019", ""}});
  std::erase_if(name,
                [](char c) { return std::string_view(" '&_-").find(c) != std::string::npos; });
  const auto* known =
      std::ranges::find_if(kNames, [&](const auto& entry) { return entry.first == name; });
  return known == kNames.end() ? std::nullopt : from_notation(std::string(known->second));
}

// A two-state rule followed by History or Super.
std::optional<Definition> from_suffix(const std::string& text, Budget& budget) {
  const bool history = absl::EndsWithIgnoreCase(text, "History");
  if (!history && !absl::EndsWithIgnoreCase(text, "Super")) return std::nullopt;
  const std::string suffix = history ? "History" : "Super";
  const std::string base = text.substr(0, text.size() - suffix.size());
  auto rule = from_notation(base, /*has_suffix=*/true);
  if (!rule) rule = from_common_name(base);
  // A name may be followed by a neighbourhood, as in LifeHHistory.
  if (!rule && (absl::EndsWithIgnoreCase(base, "H") || absl::EndsWithIgnoreCase(base, "V"))) {
    const auto named = from_common_name(base.substr(0, base.size() - 1));
    if (named) rule = from_notation(named->name + base.back());
  }
  if (!rule) return std::nullopt;
  if (rule->family != Rule::Family::kTwoState || rule->name.starts_with('W')) {
    refuse_rule(absl::StrCat("cannot take ", suffix, ", which follows only B/S and MAP rules"));
  }
  BlockRule block = std::get<BlockRule>(rule->transition);
  if (block.lives[0] && !block.lives[BlockRule::kFull]) {
    refuse_rule(absl::StrCat("has B0 without S8, which ", suffix, " does not allow"));
  }
  block = block.against_backgrounds(block.lives[0], block.lives[0]);
  const bool life = rule->name == Rule().str();
  // Rules are compared by name, and a hexagonal MAP is read in another order under a suffix than
  // alone. So that the two are not confused, the live cells' rule gets a name of its own unless it
  // is Life.
  Definition live_cells = {.name = life ? rule->name : text + " (live cells)", .transition = block};
  block.history = true;
  return {{.name = (life ? "Life" : rule->name) + suffix,
           .family = Rule::Family::kHistory,
           .states = history ? 7 : SuperRule::kStates,
           .transition = history ? Transition(block) : std::make_shared<SuperRule>(budget, block),
           .live_cells = std::make_shared<Definition>(std::move(live_cells)),
           .wrong_in_format_1 = !history}};
}

std::string why_unknown(const std::string& text) {
  const std::string lower = absl::AsciiStrToLower(text);

  if (lower.ends_with("investigator")) return "is an Investigator rule; those are not supported";
  const auto is_digit_at = [&](std::size_t i) {
    return i < lower.size() && absl::ascii_isdigit(lower[i]);
  };
  const std::size_t last_digit = lower.find_last_of("0123456789");
  if (lower.starts_with('b') && is_digit_at(1) && lower.compare(last_digit + 1, 1, "l") == 0) {
    return "is a triangular rule; those are not supported";
  }
  if ((lower.starts_with('m') && is_digit_at(1) && lower.find(',') != lower.npos) ||
      lower.starts_with("ms,d")) {
    return "is a Margolus rule; those run only through a rule file that emulates them";
  }
  if (lower.starts_with("map")) return "is unknown; MAP takes 86, 22 or 6 characters of base64";
  return "is unknown: it is not of a form such as B3/S23, and no rule file has that name";
}

// Tries each meaning that the text could have, in order. The name of a rule file may look like a
// faulty notation, so such a fault is reported only if nothing else matches.
Definition definition_of(const std::string& text, Budget& budget, const Rule::Finder& find) {
  const auto from_source = [&](Rule::Source source) {
    return find ? find(text, source) : std::nullopt;
  };
  if (auto rule = from_source(Rule::Source::kEmbedded)) return *std::move(rule);
  std::string fault;
  try {
    if (auto rule = from_notation(text)) return *std::move(rule);
    if (auto rule = von_neumann_rule(text, budget)) return *std::move(rule);
    if (auto rule = from_suffix(text, budget)) return *std::move(rule);
  } catch (const Error& error) {
    if (error.failure() != Failure::kFile) throw;
    fault = error.what();
  }
  if (auto rule = from_source(Rule::Source::kUser)) return *std::move(rule);
  if (auto rule = from_common_name(text)) return *std::move(rule);
  if (auto rule = from_source(Rule::Source::kInstalled)) return *std::move(rule);
  refuse_rule(fault.empty() ? why_unknown(text) : fault);
}

// Checks that a bounded grid suits a rule of long range. As in Golly, a side that is shorter than
// twice the range is lengthened to that.
Grid fit_for_range(Grid grid, int range) {
  if (range == 1 || !grid.bounded()) return grid;
  if ((grid.shape != Grid::Shape::kPlane && grid.shape != Grid::Shape::kTorus) || grid.shift != 0) {
    refuse_rule("is Larger than Life, which runs only on a plane or a torus without a shift");
  }
  for (std::int64_t* side : {&grid.width, &grid.height}) {
    if (*side != 0) *side = std::max<std::int64_t>(*side, 2 * range);
  }
  return grid;
}

}  // namespace

Rule Rule::parse(std::string_view text, Budget& budget, const Finder& find) {
  try {
    if (text.size() > kLongestRule) refuse_rule("is too long");
    const std::size_t colon = text.find(':');
    const Grid grid =
        colon == text.npos ? Grid() : Grid::parse(without_spaces_around(text.substr(colon + 1)));
    const std::string name(without_spaces_around(text.substr(0, colon)));
    // A grid with no rule before it, such as ":T64,48", means Life on that grid.
    Rule rule =
        name.empty() && colon != text.npos ? Rule() : Rule(definition_of(name, budget, find));
    rule.set_grid(fit_for_range(grid, rule.range()));
    return rule;
  } catch (const Error& error) {
    if (error.failure() != Failure::kFile) throw;
    throw Error(Failure::kFile, absl::StrCat("rule ", excerpt(text), " ", error.what()));
  }
}

}  // namespace hashlife
