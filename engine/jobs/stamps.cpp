#include "engine/jobs/stamps.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <sys/stat.h>

#include <set>

#include "engine/api/state.h"
#include "engine/core/checksum.h"

namespace hashlife {

std::string size_and_time(const std::string& path) {
  struct stat file {};
  stat(path.c_str(), &file);
  return absl::StrCat(file.st_size, " ", file.st_mtim.tv_sec, " ", file.st_mtim.tv_nsec);
}

std::string request_text(const ReportRequest& request, const FileList& files) {
  if (files.size() == 0) throw Error(Failure::kFile, "no pattern files were found");
  const auto* batch = std::get_if<PopulationQuery>(&request.query);
  std::string text =
      batch == nullptr
          ? "analyze until=" + std::get<AnalysisQuery>(request.query).until.value_or("")
          : absl::StrCat("batch generations=", absl::StrJoin(batch->generations, ","),
                         " output-dir=", batch->output_folder.value_or(""),
                         " output-format=", batch->output_extension);
  if (batch != nullptr) {
    if (const auto& rect = batch->selection.region) absl::StrAppend(&text, " region=", rect->str());
    absl::StrAppend(&text, batch->selection.live ? " live" : "",
                    batch->until ? " until=" + batch->until->str() : "");
  }
  // Totals can go on to a higher count.
  if (request.soups && !request.totals) absl::StrAppend(&text, " soups=", request.soups->count);
  if (request.totals) text += " totals";
  RuleOptions rules = request.rules;
  for (const auto& folder : rules.folders) absl::StrAppend(&text, " rules=", folder.string());
  if (!rules.rule) return text;
  rules.folders.push_back(std::filesystem::path(files.path(0)).parent_path());
  // A rule option that is only a grid, such as ":T100,100", leaves each file its own rule.
  return absl::StrCat(text,
                      rules.rule->starts_with(':') ? " grid=" : " rule=", canonical_rule(rules));
}

void refuse_pipes(const FileList& files) {
  for (std::size_t file = 0; file < files.size(); ++file) {
    if (files.is_pipe(file))
      throw Error(Failure::kUsage,
                  "a later run could not go on with patterns from a pipe; save them in a file, or "
                  "redirect the output");
  }
}

std::string files_text(const FileList& files) {
  std::uint32_t names = 0;
  for (std::size_t file = 0; file < files.size(); ++file)
    names = checksum_of(files.path(file) + '\0', names);
  return absl::StrCat(" files=", files.size(), ":", absl::Hex(names));
}

std::string rule_files_text(const RuleOptions& rules, const FileList& files,
                            const Control& control) {
  namespace fs = std::filesystem;
  std::set<fs::path> folders(rules.folders.begin(), rules.folders.end());
  for (std::size_t file = 0; file < files.size(); ++file)
    folders.insert(fs::path(files.path(file)).parent_path());
  // A sum of hashes does not depend on the order in which a folder lists its files.
  std::size_t sum = 0;
  for (const fs::path& folder : folders) {
    std::error_code failure;
    if (fs::is_regular_file(folder, failure))
      sum += std::hash<std::string>()(size_and_time(folder));
    for (fs::directory_iterator entry(folder / ".", failure), end; entry != end;
         entry.increment(failure)) {
      control.check();
      if (entry->path().extension() != ".rule") continue;
      sum += std::hash<std::string>()(entry->path().string() + size_and_time(entry->path()));
    }
  }
  return sum == 0 ? "" : absl::StrCat(" rule-files=", absl::Hex(sum));
}

bool record_still_holds(const Universe& universe, const ReportRequest& request,
                        const std::string& path, const std::string& saved,
                        const std::string& record) {
  const bool analysis = std::holds_alternative<AnalysisQuery>(request.query);
  try {
    const Pattern pattern = universe.load(path, request.rules);
    const Rule& rule = Pattern::State::of(pattern).file.rule;
    if (rule.definition().wrong_in_format_1) return false;
    if (analysis && (rule.definition().live_cells || rule.hexagonal())) return false;
    // A few rule strings meant another rule in format 1, so the record must name the rule as it is
    // read here. A comma or a quote ends the field, in CSV and in JSON.
    if (!rule.definition().file && !absl::StrContains(record, rule.str() + ",") &&
        !absl::StrContains(record, rule.str() + '"'))
      return false;
    return saved.empty() || absl::StrContains(record, universe.load(saved, request.rules).digest());
  } catch (const Error& error) {
    if (error.failure() == Failure::kCancelled) throw;
    return false;
  }
}

}  // namespace hashlife
