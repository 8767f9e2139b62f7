#include <absl/strings/str_join.h>

#include "cli/terminal/printer.h"

namespace hashlife::cli {
namespace {

using Kind = Analysis::Kind;

std::string census_text(const Analysis& found) {
  return absl::StrJoin(found.census, ", ", [](std::string* text, const Analysis::Count& object) {
    absl::StrAppend(text, object.count, " ", object.name.empty() ? object.apgcode : object.name);
  });
}

}  // namespace

std::string sentence(const Analysis& found) {
  std::string text = absl::StrCat(found.rule, "  ", found.kind_name());
  if (found.settles_at) absl::StrAppend(&text, " at ", found.settles_at->str());
  if (found.kind == Kind::kGrowth) absl::StrAppend(&text, " (", *found.growth(), ")");
  if (found.apgcode) absl::StrAppend(&text, " ", *found.apgcode);
  if (found.period && found.kind != Kind::kStillLife)
    absl::StrAppend(&text, ", period ", found.period->str());
  if (const auto speed = found.speed()) {
    absl::StrAppend(&text, ", moves (", found.dx->str(), ",", found.dy->str(), ") at ", *speed);
  }
  if (found.population > 0)
    absl::StrAppend(&text, ", ", found.population->str(),
                    found.population == 1 ? " cell" : " cells");
  if (found.looked_until) {
    absl::StrAppend(&text, found.kind == Kind::kUnknown ? ", looked" : ", tested",
                    " until generation ", found.looked_until->str());
  }
  const bool one_object =
      found.apgcode && found.census.size() == 1 && found.census[0].apgcode == found.apgcode;
  if (one_object) return found.census[0].name.empty() ? text : text + ": " + found.census[0].name;
  if (found.census.empty()) return text;
  return absl::StrCat(text, found.kind == Kind::kGun ? "; fires " : ": ", census_text(found));
}

}  // namespace hashlife::cli
