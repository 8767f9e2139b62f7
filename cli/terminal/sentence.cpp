#include <absl/strings/str_cat.h>

#include "cli/terminal/printer.h"

namespace hashlife::cli {
namespace {

using Kind = Analysis::Kind;

// A line has room for only so many kinds of object, and for the start of a long code.
std::string census_text(const Analysis& found) {
  constexpr std::size_t kLongestList = 200;
  constexpr std::size_t kLongestCode = 24;
  std::string text;
  std::int64_t more = 0;
  std::int64_t more_kinds = 0;
  for (const auto& [code, name, count] : found.census) {
    if (text.size() > kLongestList) {
      more += count;
      ++more_kinds;
      continue;
    }
    const std::string brief = code.size() > kLongestCode && found.census.size() > 1
                                  ? code.substr(0, kLongestCode - 3) + "..."
                                  : code;
    absl::StrAppend(&text, text.empty() ? "" : ", ", count, " ", name.empty() ? brief : name);
  }
  return more == 0 ? text
                   : absl::StrCat(text, ", and ", more, " more of ", more_kinds,
                                  more_kinds == 1 ? " kind" : " kinds");
}

std::string motion_text(const Analysis& found) {
  if (found.kind == Kind::kGun)
    return found.engine_period == found.period
               ? ""
               : ", streams of period " + found.engine_period->str();
  if (found.engine_period) {
    return absl::StrCat(", ", found.engine_name().value_or("engine"), " of period ",
                        found.engine_period->str(),
                        found.engine_speed ? " at " + *found.engine_speed : "");
  }
  const auto speed = found.speed();
  return speed ? absl::StrCat(", moves (", found.dx->str(), ",", found.dy->str(), ") at ", *speed)
               : "";
}

std::string cycle_text(const Analysis& found) {
  if (!found.cycle) return "";
  const auto& [least, most, heat, rotor, stator] = *found.cycle;
  std::string text =
      absl::StrCat(least == most ? "" : absl::StrCat(" (", least.str(), " to ", most.str(), ")"),
                   ", heat ", two_decimals(heat));
  if (rotor)
    absl::StrAppend(&text, ", rotor ", rotor->str(), ", stator ", stator->str(), ", volatility ",
                    two_decimals(*found.volatility()));
  return text;
}

}  // namespace

std::string sentence(const Analysis& found) {
  std::string text = absl::StrCat(found.rule, "  ", found.kind_name());
  if (found.settles_at) absl::StrAppend(&text, " at ", found.settles_at->str());
  if (found.kind == Kind::kGrowth) absl::StrAppend(&text, " (", *found.growth(), ")");
  if (found.apgcode) absl::StrAppend(&text, " ", *found.apgcode);
  if (found.period && found.kind != Kind::kStillLife)
    absl::StrAppend(&text, ", period ", found.period->str());
  text += motion_text(found);
  if (found.population > 0)
    absl::StrAppend(&text, ", ", found.population->str(),
                    found.population == 1 ? " cell" : " cells");
  text += cycle_text(found);
  if (found.regular_from) absl::StrAppend(&text, ", regular from ", found.regular_from->str());
  if (found.looked_until) {
    absl::StrAppend(&text, found.kind == Kind::kUnknown ? ", looked" : ", tested",
                    " until generation ", found.looked_until->str());
  }
  const bool one_object =
      found.apgcode && found.census.size() == 1 && found.census[0].apgcode == found.apgcode;
  if (one_object) return found.census[0].name.empty() ? text : text + ": " + found.census[0].name;
  if (found.census.empty()) return text;
  return absl::StrCat(text,
                      found.kind == Kind::kGun ? "; fires " : (found.engine ? "; leaves " : ": "),
                      census_text(found));
}

}  // namespace hashlife::cli
