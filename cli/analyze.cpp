#include "cli/analyze.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "engine/api/generations.h"

namespace hashlife::cli {
namespace {

using Kind = Analysis::Kind;

Field census_field(const Analysis& found) {
  Field field = {"census"};
  for (const auto& object : found.census)
    field.members.emplace_back(object.apgcode, absl::StrCat(object.count));
  if (!field.members.empty())
    field.value = absl::StrJoin(field.members, " ", absl::PairFormatter(":"));
  return field;
}

std::vector<Field> analysis_fields(const Analysis& found) {
  return {{"rule", found.rule},
          {"kind", found.kind_name()},
          number_field("period", found.period),
          number_field("dx", found.dx),
          number_field("dy", found.dy),
          {"speed", found.speed()},
          number_field("settles_at", found.settles_at),
          number_field("population", found.population),
          {"apgcode", found.apgcode},
          {"growth", found.growth()},
          number_field("looked_until", found.looked_until),
          census_field(found)};
}

std::string census_text(const Analysis& found) {
  return absl::StrJoin(found.census, ", ", [](std::string* text, const Analysis::Count& object) {
    absl::StrAppend(text, object.count, " ", object.name.empty() ? object.apgcode : object.name);
  });
}

// For the table.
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

}  // namespace

int execute(const AnalyzeCommand& command) {
  std::optional<Generations> until;
  if (command.until) {
    auto cursor = until.emplace(std::vector{*command.until}).from(0);
    if (cursor.next() && cursor.next())
      throw Error(Failure::kUsage, "analyze takes one generation to look on to");
  }
  const FileList files = list_files(command.survey);
  Question question;
  question.text = "analyze until=" + command.until.value_or("");
  question.answer = [&](const Universe& universe, std::size_t file, Question::Report report) {
    const std::string path = files.path(file);
    const Pattern pattern = universe.load(path, command.survey.rules);
    const Analysis found =
        pattern.analyze(until ? until->from(pattern.generation()).next() : std::nullopt);
    Row row = row_of(path, analysis_fields(found));
    row.sentence = sentence(found);
    report(std::move(row));
  };
  question.blank_answer = analysis_fields({});
  return survey(files, command.survey, question) ? 0 : 1;
}

}  // namespace hashlife::cli
