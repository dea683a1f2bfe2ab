#include "namekeep/cli/dispatch.h"

#include <algorithm>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/json_output.h"
#include "namekeep/ir/escape.h"

namespace namekeep::cli {
namespace {

constexpr const char* kVersion = "namekeep 0.1.0";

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

class Cli11Arguments : public Arguments {
 public:
  explicit Cli11Arguments(CLI::App& app) : app_(app) {}

  void Flag(const std::string& names, bool& target,
            const std::string& help) override {
    app_.add_flag(names, target, help);
  }
  void Answer(const std::string& names, const std::string& answer,
              const std::string& help) override {
    app_.add_flag_callback(
            names, [answer] { throw CLI::CallForVersion(answer, 0); }, help)
        ->trigger_on_parse();
  }
  void Path(const std::string& names, std::string& target,
            const std::string& help) override {
    AsPath(*app_.add_option(names, target, help));
  }
  void Paths(const std::string& names, std::vector<std::string>& target,
             const std::string& help) override {
    AsPath(*app_.add_option(names, target, help));
  }
  void Choice(const std::string& names, std::string& target,
              const std::vector<std::string>& choices,
              const std::string& help) override {
    app_.add_option(names, target, help)
        ->check(CLI::IsMember(choices))
        ->option_text(absl::StrJoin(choices, "|"));
  }

  void Choices(const std::string& names, std::vector<std::string>& target,
               const std::vector<std::string>& choices,
               const std::string& help) override {
    app_.add_option(names, target, help)
        ->allow_extra_args(false)
        ->delimiter(',')
        ->check(CLI::IsMember(choices))
        ->option_text(absl::StrJoin(choices, "|"));
  }

  void Text(const std::string& names, std::optional<std::string>& target,
            const std::string& placeholder, const std::string& help) override {
    const auto store = [&target](const CLI::results_t& words) {
      target = Unshield(words.front());
      return true;
    };
    app_.add_option(names, store, help)
        ->type_name(placeholder)
        ->check(NoOption());
  }

  void Texts(const std::string& names, std::vector<std::string>& target,
             const std::vector<std::string>& placeholders,
             const std::string& help) override {
    const auto store =
        [&target, count = placeholders.size()](const CLI::results_t& words) {
          for (const std::string& word : words) {
            target.push_back(Unshield(word));
          }
          return words.size() % count == 0;
        };
    app_.add_option(names, store, help)
        ->type_size(static_cast<int>(placeholders.size()))
        ->take_all()
        ->check(NoOption())
        ->type_name(absl::StrJoin(placeholders, " "))
        ->option_text(absl::StrJoin(placeholders, " "));
  }

 private:
  // A forgotten value must not swallow the --dry-run that follows.
  CLI::Validator NoOption() const {
    const auto judge = [&app = app_](const std::string& word) {
      const bool is_option = absl::StartsWith(word, "--") &&
                             app.get_option_no_throw(word) != nullptr;
      return is_option ? "a value is missing before " + word : "";
    };
    return {judge, ""};
  }

  static void AsPath(CLI::Option& option) {
    option.type_name("FILE")->transform(Unshield)->required(
        option.get_positional());
  }

  CLI::App& app_;
};

void Refuse(std::string_view message, bool wants_json) {
  PrintError(message);
  if (wants_json && !HasPrintedResults()) JsonOutput().String("error", message);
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

}  // namespace

ExitStatus Dispatch(absl::Span<const std::unique_ptr<Command>> commands,
                    int argc, const char* const* argv) {
  CLI::App app(
      "Checks, repairs and rewrites the names in machine-learning models, and "
      "changes nothing else.",
      "namekeep");
  app.set_version_flag("--version", kVersion);
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(
      "Example:\n  namekeep fix model.onnx -o fixed.onnx\n\n"
      "Exit status: 0 done or clean; 1 faults or differences found; 2 refused, "
      "unreadable or "
      "bad usage.");
  for (const std::unique_ptr<Command>& command : commands) {
    const CommandHelp help = command->Help();
    Cli11Arguments arguments(
        *app.add_subcommand(help.name, help.summary)->footer(help.footer));
    command->Declare(arguments);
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
    Refuse(UsageError(app, error), wants_json);
    return kRefused;
  }

  for (const std::unique_ptr<Command>& command : commands) {
    if (!app.got_subcommand(command->Help().name)) continue;
    const absl::StatusOr<ExitStatus> status = command->Run();
    if (status.ok()) return *status;
    Refuse(status.status().message(), wants_json);
  }
  return kRefused;
}

}  // namespace namekeep::cli
