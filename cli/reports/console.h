// Results go to standard output; all that is said about them, to standard
// error.

#ifndef NAMEKEEP_CLI_REPORTS_CONSOLE_H_
#define NAMEKEEP_CLI_REPORTS_CONSOLE_H_

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "namekeep/api/json.h"
#include "namekeep/ir/diagnostic.h"

namespace namekeep::cli {

void PrintResult(std::string_view text);
bool HasPrintedResults();
bool ResultsGoToTerminal();
// For when the model itself goes to standard output.
void SendResultsToStandardError();
// Fails if any result since the last call could not be written.
absl::Status FlushResults();

std::unique_ptr<JsonReport> StartJson();

// From here on, a remedy gives these options as a pipeline takes them, and not
// as flags.
void SpellAsKeys(std::set<std::string> options);

// Each begins with "PATH: ".
void PrintFinding(std::string_view path, const Diagnostic& diagnostic);
void PrintRemark(std::string_view path, const Diagnostic& diagnostic);
void PrintSummary(std::string_view path, std::string_view text);

// Text that is neither a result nor about one, to standard error.
void PrintAside(std::string_view text);
void PrintError(const UserMessage& message);

// Says what is being done to a large file, on a terminal, until the next
// output.
void ShowProgress(const std::string& path, std::string_view activity);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_REPORTS_CONSOLE_H_
