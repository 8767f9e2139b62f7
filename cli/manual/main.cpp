// Writes the man page and the shell completions into a folder, at build time.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <filesystem>
#include <fstream>

#include "cli/commands/arguments.h"

namespace hashlife::cli {
namespace {

std::string roff(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"^", "\\(ha"}, {"'", "\\(aq"}});
}

std::string man_page(const Manual& manual) {
  std::string page =
      absl::StrCat(".TH HASHLIFE 1 \"\" \"hashlife " HASHLIFE_VERSION "\"\n.SH NAME\nhashlife \\- ",
                   roff(manual.summary),
                   "\n.SH SYNOPSIS\n.B hashlife\n.I COMMAND\n[\\fIOPTIONS\\fR]\n.SH COMMANDS\n");
  for (const Manual::Command& command : manual.commands) {
    absl::StrAppend(&page, ".SS hashlife ", command.name, "\n", roff(command.help), ".\n");
    for (const Manual::Option& option : command.options) {
      absl::StrAppend(&page, ".TP\n\\fB", roff(absl::StrJoin(option.names, ", ")), "\\fR \\fI",
                      roff(option.value), "\\fR\n\\&", roff(option.help), "\n");
    }
  }
  return absl::StrCat(page, ".SH DETAILS\n.nf\n", roff(manual.reference),
                      "\n.fi\n.SH FILES\n.TP\n.I share/hashlife/patterns\nSmall classics to try.\n"
                      ".TP\n.I share/doc/hashlife\nThe whole manual.\n");
}

// Completes commands, options and their choices. Anything else is completed as a file name.
std::string bash_completion(const Manual& manual) {
  std::string values;
  std::string options;
  std::string commands;
  for (const Manual::Command& command : manual.commands) {
    absl::StrAppend(&commands, command.name, " ");
    absl::StrAppend(&options, "      ", command.name, ") words='");
    for (const Manual::Option& option : command.options) {
      if (!option.names.front().starts_with('-')) continue;
      absl::StrAppend(&options, absl::StrJoin(option.names, " "), " ");
      if (option.choices.empty()) continue;
      absl::StrAppend(&values, "    ", command.name, ":", option.names.back(), ") words='",
                      option.choices, "' ;;\n");
    }
    absl::StrAppend(&options, "' ;;\n");
  }
  return absl::StrCat(
      "_hashlife() {\n  local words=\n  if ((COMP_CWORD == 1)); then\n    words='", commands,
      "--help --version'\n  elif [[ $2 == -* ]]; then\n    case ${COMP_WORDS[1]} in\n", options,
      "    esac\n  fi\n  case ${COMP_WORDS[1]}:$3 in\n", values,
      "  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
      "complete -o default -F _hashlife hashlife\n");
}

std::string in_quotes(const std::string& text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

std::string fish_completion(const Manual& manual) {
  std::string script;
  for (const Manual::Command& command : manual.commands) {
    absl::StrAppend(&script, "complete -c hashlife -n __fish_use_subcommand -f -a ", command.name,
                    " -d ", in_quotes(command.help), "\n");
    for (const Manual::Option& option : command.options) {
      if (!option.names.front().starts_with('-')) continue;
      absl::StrAppend(&script, "complete -c hashlife -n '__fish_seen_subcommand_from ",
                      command.name, "'");
      for (const std::string& name : option.names) {
        absl::StrAppend(&script, name.starts_with("--") ? " -l " : " -s ",
                        name.substr(name.find_first_not_of('-')));
      }
      absl::StrAppend(&script, option.value.empty() ? "" : " -r",
                      option.choices.empty() ? "" : " -f -a " + in_quotes(option.choices), " -d ",
                      in_quotes(option.help), "\n");
    }
  }
  return script;
}

std::string zsh_completion(const Manual& manual) {
  std::string commands;
  std::string cases;
  for (const Manual::Command& command : manual.commands) {
    absl::StrAppend(&commands, " ", in_quotes(command.name + ":" + command.help));
    absl::StrAppend(&cases, "  ", command.name, ") _arguments");
    for (const Manual::Option& option : command.options) {
      const std::string action =
          option.choices.empty() ? "_files" : absl::StrCat("(", option.choices, ")");
      for (const std::string& name : option.names) {
        if (!name.starts_with('-')) continue;
        absl::StrAppend(&cases, " \\\n    ",
                        in_quotes(absl::StrCat("*", name, "[", option.help, "]",
                                               option.value.empty() ? "" : ":value:" + action)));
      }
    }
    absl::StrAppend(&cases, " '*:pattern:_files' ;;\n");
  }
  return absl::StrCat("#compdef hashlife\nif ((CURRENT == 2)); then\n  local -a commands=(",
                      commands,
                      ")\n  _describe command commands\n  return\nfi\nshift "
                      "words\n((CURRENT--))\ncase $words[1] in\n",
                      cases, "esac\n");
}

}  // namespace
}  // namespace hashlife::cli

int main(int argc, char** argv) {
  namespace cli = hashlife::cli;
  const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
  const cli::Manual manual = cli::describe_options();
  for (const auto& [name, write] :
       {std::pair("hashlife.1", &cli::man_page), std::pair("hashlife.bash", &cli::bash_completion),
        std::pair("hashlife.fish", &cli::fish_completion),
        std::pair("_hashlife", &cli::zsh_completion)}) {
    if (!(std::ofstream(folder / name) << write(manual) << std::flush)) return 1;
  }
}
