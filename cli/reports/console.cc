#include "namekeep/cli/reports/console.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"

namespace namekeep::cli {
namespace {

constexpr uintmax_t kLargeFileBytes = uintmax_t{64} << 20;

bool results_to_standard_error = false;
bool progress_is_shown = false;
int results_error = 0;
bool has_printed_results = false;

FILE* Results() { return results_to_standard_error ? stderr : stdout; }

bool TakesEscapes(FILE* stream) {
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

bool TakesColour(FILE* stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  return (no_colour == nullptr || *no_colour == '\0') && TakesEscapes(stream);
}

void FlushStandardOutput() {
  if (std::fflush(stdout) != 0) results_error = errno;
}

void Write(FILE* stream, std::string_view text) {
  if (std::exchange(progress_is_shown, false)) std::fputs("\r\033[K", stderr);
  // Keeps the two streams in order where they lead to one place.
  if (stream == stderr) FlushStandardOutput();
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() &&
      stream == stdout) {
    results_error = errno;
  }
}

std::set<std::string>& OptionsOfPasses() {
  static absl::NoDestructor<std::set<std::string>> options;
  return *options;
}

std::string AsTyped(const Remedy& remedy) {
  const bool has_action = remedy.action != Action::kSame;
  const bool is_key = !has_action && OptionsOfPasses().count(remedy.option) > 0;
  std::string option = is_key ? remedy.option
                       : remedy.option == "output" && remedy.value.empty()
                           ? "-o"
                           : "--" + remedy.option;
  if (!remedy.value.empty()) {
    absl::StrAppend(&option, is_key ? "=" : " ", remedy.value);
  }
  return has_action
             ? absl::StrCat("`namekeep ", ActionName(remedy.action),
                            remedy.option.empty() ? "" : " " + option, "`")
             : option;
}

void WriteDiagnostic(FILE* stream, std::string_view path,
                     const Diagnostic& diagnostic) {
  Write(stream,
        absl::StrCat(Escape(path), ": ",
                     Reword(FormatDiagnostic(diagnostic, TakesColour(stream)),
                            diagnostic.remedies, AsTyped)));
}

}  // namespace

void PrintResult(std::string_view text) {
  has_printed_results = true;
  Write(Results(), text);
}

bool HasPrintedResults() { return has_printed_results; }

bool ResultsGoToTerminal() { return isatty(fileno(Results())) != 0; }

void SendResultsToStandardError() { results_to_standard_error = true; }

absl::Status FlushResults() {
  Write(stderr, "");
  // A reader that has gone wants no more, and a failure is told of once.
  static bool has_failed = false;
  if (results_error == 0 || results_error == EPIPE ||
      std::exchange(has_failed, true)) {
    return absl::OkStatus();
  }
  return absl::ErrnoToStatus(results_error, "cannot write to standard output");
}

std::unique_ptr<JsonReport> StartJson() {
  return std::make_unique<JsonReport>(PrintResult, AsTyped);
}

void SpellAsKeys(std::set<std::string> options) {
  OptionsOfPasses() = std::move(options);
}

void PrintFinding(std::string_view path, const Diagnostic& diagnostic) {
  WriteDiagnostic(Results(), path, diagnostic);
}

void PrintRemark(std::string_view path, const Diagnostic& diagnostic) {
  WriteDiagnostic(stderr, path, diagnostic);
}

void PrintSummary(std::string_view path, std::string_view text) {
  Write(stderr, absl::StrCat(Escape(path), ": ", text, "\n"));
}

void PrintAside(std::string_view text) { Write(stderr, text); }

void PrintError(const UserMessage& message) {
  Diagnostic error;
  error.severity = Severity::kError;
  error.SetMessage(message);
  PrintRemark("namekeep", error);
}

void ShowProgress(const std::string& path, std::string_view activity) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size < kLargeFileBytes || !TakesEscapes(stderr)) return;
  Write(stderr, absl::StrCat(activity, "..."));
  progress_is_shown = true;
}

}  // namespace namekeep::cli
