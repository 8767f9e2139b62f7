#include "engine/jobs/totals.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <limits>

namespace hashlife {
namespace {

constexpr std::size_t kLifespans = 10;
// A pattern that resists is listed after this share of the usual effort, so that it does not hold
// up the rest.
constexpr double kEffortInTotals = 1.0 / 32;

std::string line_of(std::initializer_list<std::string> fields) {
  return absl::StrJoin(
             fields, "\t",
             [](std::string* line, const std::string& field) { *line += absl::CEscape(field); }) +
         "\n";
}

[[noreturn]] void refuse_totals() { throw Error(Failure::kFile, "the totals are damaged"); }

BigInt number_in(const std::string& field) {
  const auto number = BigInt::parse(field);
  if (!number) refuse_totals();
  return *number;
}

std::int64_t count_in(const std::string& field) { return number_in(field).to_int64().value_or(0); }

}  // namespace

Totals Totals::of(const Universe& universe, const PatternSource& source,
                  absl::FunctionRef<Pattern()> load, const RuleOptions& rules,
                  const std::optional<Generations>& until, std::int64_t least_lifespan) {
  Totals totals;
  totals.tally_.beyond_files = source.number != 0;
  const auto add = [&](const std::string& path, const Pattern& pattern) {
    const Inquiry inquiry = {until ? until->from(pattern.generation()).next() : std::nullopt,
                             kEffortInTotals, least_lifespan};
    totals.add(path, pattern.inquire(inquiry), pattern.generation());
  };
  if (source.count == 1)
    add(source.name.empty() ? source.path : source.path + " " + source.name, load());
  for (std::int64_t offset = 0; offset < source.count && source.count > 1; ++offset) {
    const PatternSource soup = source.soup(offset);
    try {
      add(soup.path, soup.load(universe, rules));
    } catch (const Error& error) {
      if (error.failure() == Failure::kCancelled) throw;
      totals.add(soup.path, error);
    }
  }
  return totals;
}

void Totals::add(const std::string& path, const Analysis& found, const BigInt& generation) {
  tally_.add(Status::kOk);
  if (found.settles_at) add(Lifespan{path, *found.settles_at - generation});
  if (found.looked_until || (found.census.empty() && found.population > 0)) {
    uncounted_.push_back({path, found.kind_name()});
    return;
  }
  for (const Analysis::Count& object : found.census) add(object, path);
}

void Totals::add(const std::string& path, const Error& error, std::int64_t count) {
  tally_.add(status_of(error), count);
  uncounted_.push_back({path, absl::StrCat(name_of(status_of(error)), ": ", error.what())});
}

void Totals::add(const Totals& later) {
  for (std::size_t status = 0; status < kStatusCount; ++status)
    tally_.counts[status] += later.tally_.counts[status];
  tally_.beyond_files |= later.tally_.beyond_files;
  for (const auto& [code, object] : later.objects_) add(object, object.first);
  uncounted_.insert(uncounted_.end(), later.uncounted_.begin(), later.uncounted_.end());
  for (const Lifespan& lifespan : later.lifespans_) add(lifespan);
}

void Totals::add(const Analysis::Count& object, const std::string& first) {
  if (const auto known = objects_.find(object.apgcode); known != objects_.end()) {
    known->second.count += object.count;
  } else {
    objects_.emplace(object.apgcode, Object{object, first});
  }
}

void Totals::add(const Lifespan& lifespan) {
  lifespans_.insert(std::ranges::upper_bound(lifespans_, lifespan.generations, std::greater(),
                                             &Lifespan::generations),
                    lifespan);
  if (lifespans_.size() > kLifespans) lifespans_.pop_back();
}

std::int64_t Totals::least_lifespan() const {
  return lifespans_.size() < kLifespans ? 0
                                        : lifespans_.back().generations.to_int64().value_or(
                                              std::numeric_limits<std::int64_t>::max());
}

std::vector<Totals::Object> Totals::objects() const {
  std::vector<Object> sorted;
  sorted.reserve(objects_.size());
  for (const auto& [code, object] : objects_) sorted.push_back(object);
  std::ranges::sort(sorted, commoner);
  return sorted;
}

Row Totals::row_of(const Object& object) {
  const auto if_any = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  return {.answer = {{"apgcode", if_any(object.apgcode)},
                     {"name", if_any(object.name)},
                     {"count", absl::StrCat(object.count), true},
                     {"first", object.first}},
          .ok = true};
}

std::vector<Row> Totals::rows() const {
  std::vector<Row> rows;
  for (const Object& object : objects()) rows.push_back(row_of(object));
  for (const auto& [path, cause] : uncounted_) rows.push_back(row_of({{"", cause, 1}, path}));
  return rows;
}

std::string Totals::text() const {
  std::string text = absl::StrCat("tally\t", absl::StrJoin(tally_.counts, "\t"), "\t",
                                  tally_.beyond_files ? 1 : 0, "\n");
  for (const auto& [code, object] : objects_)
    text += line_of({"object", code, object.name, absl::StrCat(object.count), object.first});
  for (const auto& [path, cause] : uncounted_) text += line_of({"uncounted", path, cause});
  for (const auto& [path, generations] : lifespans_)
    text += line_of({"lifespan", path, generations.str()});
  return text;
}

Totals Totals::parse(std::string_view text) {
  Totals totals;
  for (const absl::string_view line :
       absl::StrSplit(absl::string_view(text.data(), text.size()), '\n', absl::SkipEmpty())) {
    std::vector<std::string> fields = absl::StrSplit(line, '\t');
    for (std::string& field : fields) {
      if (!absl::CUnescape(std::string(field), &field)) refuse_totals();
    }
    const auto is = [&](std::string_view kind, std::size_t size) {
      return fields.front() == kind && fields.size() == size + 1;
    };
    if (is("tally", kStatusCount + 1)) {
      std::transform(fields.begin() + 1, fields.end() - 1, totals.tally_.counts.begin(), count_in);
      totals.tally_.beyond_files = fields.back() == "1";
    } else if (is("object", 4)) {
      totals.add({fields[1], fields[2], count_in(fields[3])}, fields[4]);
    } else if (is("uncounted", 2)) {
      totals.uncounted_.push_back({fields[1], fields[2]});
    } else if (is("lifespan", 2)) {
      totals.add(Lifespan{fields[1], number_in(fields[2])});
    } else {
      refuse_totals();
    }
  }
  return totals;
}

}  // namespace hashlife
