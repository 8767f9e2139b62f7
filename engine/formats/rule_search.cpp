#include "engine/formats/rule_search.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdlib>

#include "engine/core/limits.h"
#include "engine/formats/archive.h"
#include "engine/formats/comments.h"
#include "engine/formats/text.h"
#include "engine/rules/rule_file.h"

namespace hashlife {
namespace {

namespace fs = std::filesystem;

// Brian Silverman's WireWorld is built in, so that it works without Golly's rule files. State 1 is
// an electron's head, 2 its tail and 3 wire.
constexpr std::string_view kWireWorld = R"(@RULE WireWorld
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
var a={0,1,2,3}
var b={a}
var c={a}
var d={a}
var e={a}
var f={a}
var g={a}
var h={a}
var head_or_not={a}
var u={0,2,3}
var v={u}
var w={u}
var x={u}
var y={u}
var z={u}
1,a,b,c,d,e,f,g,h,2
2,a,b,c,d,e,f,g,h,3
3,1,head_or_not,u,v,w,x,y,z,1
)";

std::vector<fs::path> golly_folders() {
  std::vector<fs::path> folders;
  if (const char* home = std::getenv("HOME")) {
    folders = {fs::path(home) / ".golly/Rules", fs::path(home) / ".local/share/golly/Rules"};
  }
  folders.insert(folders.end(), {"/usr/local/share/golly/Rules", "/usr/share/golly/Rules"});
  return folders;
}

class RuleSearch {
 public:
  RuleSearch(Budget& budget, const Control& control) : budget_(budget), control_(control) {}

  std::optional<Rule::Definition> in_text(const std::string& name,
                                          std::shared_ptr<const RuleText> text) {
    return compile_rule_file(name, std::move(text), budget_, control_);
  }

  // Looks for NAME.rule in each folder in turn. Slashes in the name are replaced, as Golly does, so
  // that it cannot lead out of the folder.
  std::optional<Rule::Definition> in_folders(const std::string& name,
                                             const std::vector<fs::path>& folders, bool installed) {
    if (name.empty() || !std::ranges::all_of(name, absl::ascii_isgraph)) return std::nullopt;
    const std::string file = absl::StrReplaceAll(name, {{"/", "_"}, {"\\", "_"}}) + ".rule";
    for (const fs::path& folder : folders) {
      std::error_code missing;
      std::optional<std::string> path = folder / file;
      try {
        std::optional<Archive> archive;
        if (const auto zip = Archive::around(folder))
          path = archive.emplace(*zip, control_).find(folder, file);
        if (!path || (!archive && !fs::is_regular_file(*path, missing))) continue;
        Input input(open_text(*path, control_, archive ? &*archive : nullptr));
        if (auto rule = in_input(name, input, installed)) return rule;
        without_table_ = *path;
      } catch (const Error& error) {
        if (error.failure() != Failure::kFile) throw;
        throw Error(Failure::kFile, absl::StrCat("(", *path, ") ", error.what()));
      }
    }
    return std::nullopt;
  }

  std::optional<Rule::Definition> in_input(const std::string& name, Input& input, bool installed) {
    auto rule = std::make_shared<RuleText>(budget_);
    rule->installed = installed;
    input.skip_to_text();
    // This text may be embedded in a saved pattern, where the rule is found by the name on this
    // line. So the line is rewritten with the name that was asked for.
    rule->text = "@RULE " + name + "\n";
    if (input.line().starts_with("@RULE")) input.skip_line();
    while (!input.at_end()) {
      // Once embedded, the text would end at a code fence, so a fence is made into a comment.
      if (is_bare_fence(input.line())) rule->text += '#';
      read_rule_line(input, *rule);
    }
    return in_text(name, rule);
  }

  // The last file that had the right name but no table or tree, such as one with only colours.
  [[nodiscard]] const fs::path& without_table() const { return without_table_; }

 private:
  fs::path without_table_;
  Budget& budget_;
  const Control& control_;
};

}  // namespace

void read_rule_line(Input& input, RuleText& rule) {
  const std::size_t start = rule.text.size();
  do {
    const std::string_view piece = input.line();
    const std::size_t size = rule.text.size() + piece.size() + 1;
    if (size > limits::kRuleBytes) {
      input.fail(absl::StrCat("the rule's text is beyond the limit of ", limits::kRuleBytes >> 20,
                              " MiB"));
    }
    if (size > rule.text.capacity()) {
      rule.charge.set(3 * size);
      rule.text.reserve(2 * size);
      rule.charge.set(2 * size);
    }
    rule.text += piece;
    input.skip(piece.size());
  } while (!input.line().empty());
  make_harmless(rule.text, start);
  // Text from a web page has no-break spaces.
  for (std::size_t at = start; (at = rule.text.find("\u00a0", at)) != std::string::npos;) {
    rule.text.replace(at, 2, "  ");
  }
  rule.text += '\n';
  input.skip_line();
}

bool is_rule(std::string_view text, Budget& budget) {
  const auto error = error_from([&] { Rule::parse(text, budget); });
  if (error && error->failure() != Failure::kFile) throw Error(*error);
  return !error;
}

Rule find_rule(std::string_view text, const std::shared_ptr<const RuleText>& embedded,
               const std::vector<fs::path>& folders, Budget& budget, const Control& control) {
  RuleSearch search(budget, control);
  const auto find = [&](const std::string& name, Rule::Source source) {
    if (source == Rule::Source::kEmbedded) {
      const bool named = embedded && name_in_rule_file(embedded->text) == name;
      return named ? search.in_text(name, embedded) : std::nullopt;
    }
    if (source == Rule::Source::kUser) return search.in_folders(name, folders, false);
    auto rule = search.in_folders(name, golly_folders(), true);
    const bool wire_world = absl::EqualsIgnoreCase(name, "WireWorld");
    if (!rule && !wire_world && !search.without_table().empty()) {
      throw Error(Failure::kFile,
                  absl::StrCat("(", search.without_table().string(), ") has no @TABLE or @TREE"));
    }
    if (rule || !wire_world) return rule;
    Input input(Input::Text{kWireWorld}, control);
    return search.in_input("WireWorld", input, true);
  };
  return Rule::parse(text, budget, find);
}

}  // namespace hashlife
