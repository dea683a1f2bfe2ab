#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/reports/console.h"

namespace namekeep::cli {
namespace {

using Commands = std::vector<Command*>;

bool IsPositional(const Option& option) {
  return absl::ascii_isupper(option.key.front());
}

// Where nothing is offered, the shell offers files.
std::string BashCompletion(const Commands& commands) {
  std::string names;
  std::string values;
  std::string flags;
  for (Command* command : commands) {
    const std::string name = command->Help().name;
    absl::StrAppend(&names, " ", name);
    absl::StrAppend(&flags, "      ", name, ") words=\"--help");
    for (const Option& option : command->Declare()) {
      if (!IsPositional(option)) {
        absl::StrAppend(&flags, " ", absl::StrJoin(FlagsOf(option), " "));
      }
      if (option.choices.empty()) continue;
      absl::StrAppend(&values, "      \"", name, " ",
                      IsPositional(option) ? name : "--" + option.key,
                      "\") words=\"", absl::StrJoin(option.choices, " "),
                      "\" ;;\n");
    }
    flags += "\" ;;\n";
  }
  return absl::StrCat(R"(_namekeep() {
  local word="${COMP_WORDS[COMP_CWORD]}" words=""
  if ((COMP_CWORD == 1)); then
    words="--help --version)",
                      names, R"("
  elif [[ "$word" == -* ]]; then
    case "${COMP_WORDS[1]}" in
)",
                      flags, R"(    esac
  else
    case "${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD - 1]}" in
)",
                      values, R"(    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _namekeep namekeep
)");
}

std::string FishCompletion(const Commands& commands) {
  const auto quoted = [](std::string_view text) {
    return absl::StrCat(
        "'", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
  };
  std::string text;
  for (Command* command : commands) {
    const CommandHelp help = command->Help();
    absl::StrAppend(&text,
                    "complete -c namekeep -f -n __fish_use_subcommand -a ",
                    help.name, " -d ", quoted(help.summary), "\n");
    for (const Option& option : command->Declare()) {
      if (IsPositional(option) && option.choices.empty()) continue;
      absl::StrAppend(
          &text, "complete -c namekeep -n '__fish_seen_subcommand_from ",
          help.name, "'", IsPositional(option) ? "" : " -l " + option.key,
          !option.choices.empty()
              ? " -x -a " + quoted(absl::StrJoin(option.choices, " "))
          : option.placeholders.empty() ? ""
                                        : " -r",
          " -d ", quoted(option.help), "\n");
    }
  }
  return text;
}

class CompletionCommand : public Command {
 public:
  using MakeOthers = std::vector<std::unique_ptr<Command>> (*)();

  explicit CompletionCommand(MakeOthers make_others)
      : make_others_(make_others) {}

  CommandHelp Help() const override {
    return {"completion",
            "Print a script that completes commands and options in a shell",
            "Examples, for the shell's start-up file:\n"
            "  eval \"$(namekeep completion bash)\"\n"
            "  namekeep completion fish | source"};
  }

  Options Declare() override {
    return {WithChoices(TextOption("SHELL", "", shell_, "The shell"),
                        {"bash", "zsh", "fish"})};
  }

  absl::StatusOr<ExitStatus> Run() override {
    const std::vector<std::unique_ptr<Command>> others = make_others_();
    Commands all = {this};
    for (const auto& each : others) all.push_back(each.get());
    if (shell_ == "zsh") {
      PrintResult(
          "((${+functions[compdef]})) || { autoload -Uz compinit && compinit; "
          "}\n"
          "autoload -Uz bashcompinit && bashcompinit\n");
    }
    PrintResult(shell_ == "fish" ? FishCompletion(all) : BashCompletion(all));
    return kDone;
  }

 private:
  MakeOthers make_others_;
  std::string shell_;
};

}  // namespace

std::unique_ptr<Command> MakeCompletionCommand(
    std::vector<std::unique_ptr<Command>> (*make_others)()) {
  return std::make_unique<CompletionCommand>(make_others);
}

}  // namespace namekeep::cli
