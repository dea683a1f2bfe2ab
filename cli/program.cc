#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/main.h"
#include "namekeep/cli/process.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/pass_list.h"
#include "namekeep/ir/escape.h"

namespace namekeep::cli {
namespace {

// CLI11 takes "[a,b]" for a list, gives "{}" and "%%" meanings of its own, and
// looks for the value of "--prefix=" in the next word. A NUL, which no real
// argument can hold, hides each of those until CLI11 is done.
std::string Shield(std::string argument) {
  for (const std::string_view ending : {"]", "{}", "%%", "="}) {
    if (absl::EndsWith(argument, ending)) argument += '\0';
  }
  return argument;
}

std::string Unshield(const std::string& argument) {
  return argument.substr(0, argument.find('\0'));
}

// A forgotten value must not swallow the --dry-run that follows.
CLI::Validator NoOption(const CLI::App& app) {
  const auto judge = [&app](const std::string& word) {
    const bool is_option = absl::StartsWith(word, "--") &&
                           app.get_option_no_throw(word) != nullptr;
    return is_option ? "a value is missing before " + word : "";
  };
  return {judge, ""};
}

// CLI11 only splits the words. Each use of the option joins `settings`.
void AddOption(CLI::App& app, const Option& option,
               std::vector<Setting>& settings) {
  const bool is_positional = absl::ascii_isupper(option.key.front());
  const std::string names = absl::StrJoin(FlagsOf(option), ",");
  const size_t count = std::max<size_t>(option.placeholders.size(), 1);
  const auto record = [&settings, key = option.key,
                       count](const CLI::results_t& words) {
    for (size_t i = 0; i < words.size(); ++i) {
      if (i % count == 0) settings.push_back({key, {}});
      settings.back().words.push_back(Unshield(words[i]));
    }
    return true;
  };
  if (option.key == "list-passes") {
    app.add_flag_callback(
           names, [] { throw CLI::CallForVersion(DescribePasses(), 0); },
           option.help)
        ->trigger_on_parse();
  } else if (option.placeholders.empty()) {
    app.add_flag_function(
           names,
           [record](int64_t times) { record({times > 0 ? "true" : "false"}); },
           option.help)
        ->trigger_on_parse();
  } else if (is_positional) {
    app.add_option(names, record, option.help)
        ->type_name(option.placeholders.front())
        ->required()
        ->expected(1, option.repeats ? -1 : 1)
        ->allow_extra_args(option.repeats);
  } else {
    const std::string text = absl::StrJoin(option.placeholders, " ");
    app.add_option(names, record, option.help)
        ->type_size(static_cast<int>(count))
        ->take_all()
        ->check(NoOption(app))
        ->type_name(text)
        ->option_text(text);
  }
}

void Refuse(const absl::Status& error, bool wants_json) {
  PrintError(error);
  if (wants_json && !HasPrintedResults()) StartJson()->Add(error);
}

// CLI11 reports a missing argument before an unexpected one, though a mistyped
// word is the likelier cause of both.
std::string UsageError(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::vector<std::string> unexpected = app.remaining(/*recurse=*/true);
  std::string message = Escape(error.what());
  if (!unexpected.empty()) {
    const bool is_option = absl::StartsWith(unexpected.front(), "-");
    const char* noun =
        chosen.empty() ? "unknown command " : "unexpected argument ";
    message = absl::StrCat(is_option ? "unknown option " : noun,
                           Quote(Unshield(unexpected.front())));
  } else if (chosen.empty()) {
    message = "no command given";
  }
  return absl::StrCat(message, "; see `namekeep ",
                      chosen.empty() ? "" : chosen.front()->get_name() + " ",
                      "--help`");
}

ExitStatus Dispatch(absl::Span<const std::unique_ptr<Command>> commands,
                    int argc, const char* const* argv) {
  CLI::App app(
      "Checks, repairs and rewrites the names in machine-learning models, and "
      "changes nothing else.",
      "namekeep");
  app.set_version_flag("--version", absl::StrCat("namekeep ", kVersion));
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(
      "Example:\n  namekeep fix model.onnx -o fixed.onnx\n\n"
      "Exit status: 0 done or clean; 1 faults or differences found; 2 refused, "
      "unreadable or bad usage.");
  std::vector<Setting> settings;
  std::vector<Options> options;
  for (const std::unique_ptr<Command>& command : commands) {
    const CommandHelp help = command->Help();
    CLI::App& sub =
        *app.add_subcommand(help.name, help.summary)->footer(help.footer);
    sub.allow_extras(help.name == "compare");
    // Declaring every command's options would take a tenth of a short run.
    const bool is_named = std::count(argv + 1, argv + argc, help.name) > 0;
    for (const Option& option :
         options.emplace_back(is_named ? command->Declare() : Options())) {
      AddOption(sub, option, settings);
    }
  }

  std::vector<std::string> last_to_first;
  for (int i = argc - 1; i > 0; --i) last_to_first.push_back(Shield(argv[i]));
  const bool wants_json =
      std::count(last_to_first.begin(), last_to_first.end(), "--json") > 0;
  try {
    app.parse(last_to_first);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    PrintResult(
        absl::StrCat(absl::StripTrailingAsciiWhitespace(text.str()), "\n"));
    return kDone;
  } catch (const CLI::ParseError& error) {
    Refuse(absl::InvalidArgumentError(UsageError(app, error)), wants_json);
    return kRefused;
  }

  for (size_t i = 0; i < commands.size(); ++i) {
    if (app.get_subcommand(static_cast<int>(i))->parsed()) {
      const absl::Status configured = Configure(options[i], settings);
      const absl::StatusOr<ExitStatus> status =
          configured.ok() ? commands[i]->Run() : configured;
      if (status.ok()) return *status;
      Refuse(status.status(), wants_json);
    }
  }
  return kRefused;
}

std::vector<std::unique_ptr<Command>> MakeCommands() {
  std::array commands = {MakeCheckCommand(),
                         MakeListCommand(),
                         MakePassCommand("fix"),
                         MakePassCommand("rename"),
                         MakePassCommand("legalize"),
                         MakePassCommand("autoname"),
                         MakePassCommand("anonymize"),
                         MakeRemapCommand(),
                         MakeConvertCommand(),
                         MakeOptCommand(),
                         MakeDiffCommand(),
                         MakePassCommand("restore"),
                         MakePassCommand("interface"),
                         MakePassCommand("cut"),
                         MakeCompareCommand()};
  return {std::make_move_iterator(commands.begin()),
          std::make_move_iterator(commands.end())};
}

int RunProgram(int argc, const char* const* argv) {
  FillClosedStreams();
  ReturnToUsersFolder();
  ExplainFatalConditions();
  std::vector<std::unique_ptr<Command>> commands = MakeCommands();
  commands.push_back(MakeCompletionCommand(MakeCommands));
  const ExitStatus status = Dispatch(commands, argc, argv);
  const absl::Status flushed = FlushResults();
  if (flushed.ok()) return status;
  PrintError(flushed);
  return FailureStatus();
}

}  // namespace
}  // namespace namekeep::cli

namespace namekeep {

int Main(int argc, const char* const* argv, const absl::Status& setup) {
  if (setup.ok()) return cli::RunProgram(argc, argv);
  cli::PrintError(setup);
  return cli::kRefused;
}

int OptMain(int argc, const char* const* argv, const absl::Status& setup) {
  std::vector<const char*> words = {"namekeep", "opt"};
  words.insert(words.end(), argv + std::min(argc, 1), argv + argc);
  return Main(static_cast<int>(words.size()), words.data(), setup);
}

}  // namespace namekeep
