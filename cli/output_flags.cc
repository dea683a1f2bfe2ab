#include "namekeep/cli/output_flags.h"

#include <csignal>
#include <utility>

#include "namekeep/api/files.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {

Options Style::Declare(const std::string& what) {
  return {
      FlagOption("all", all, "List all " + what + ", not just the first few"),
      FlagOption("json", json, "Print the " + what + " as JSON")};
}

Options Destination::Declare(const std::string& noun, OutputOptions& options) {
  return {TextOption("output", "FILE", path, "Write the " + noun + " here"),
          FlagOption("in-place", in_place,
                     "Replace the " + noun + " that was read"),
          FlagOption("dry-run", options.dry_run,
                     "Report what would change, and write nothing")};
}

absl::Status Destination::Prepare(const std::string& noun,
                                  const std::string& input,
                                  OutputOptions& options) {
  if (!in_place) {
    if (!path.empty() || options.dry_run) {
      return PrepareOutput(path, options.dry_run);
    }
    return absl::InvalidArgumentError(
        "say where the " + noun +
        " goes, with -o FILE or --in-place, or use --dry-run");
  }
  if (!path.empty()) {
    return absl::InvalidArgumentError(
        "give either -o FILE or --in-place, not both");
  }
  path = input;
  options.only_if_changed = true;
  // Any other fault of the file is better told by the attempt to read it.
  if (!InspectOutput(path).value_or(OutputKind()).is_stream) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      Escape(path) + ": --in-place needs a regular file; use -o FILE");
}

absl::Status PrepareOutput(const std::string& path, bool dry_run) {
  if (path.empty()) return absl::OkStatus();
  NK_ASSIGN_OR_RETURN(const OutputKind kind, InspectOutput(path));
  if (kind.is_standard_output && !dry_run) SendResultsToStandardError();
  return absl::OkStatus();
}

void PrintBeforeCommit(OutputOptions& options, std::function<void()> print) {
  options.before_commit = [print = std::move(print)] {
    std::signal(SIGPIPE,
                SIG_IGN);  // `| head` is no reason to leave the work undone.
    print();
    return FlushResults();
  };
}

std::string ShownOutcome(const FileOutcome& outcome, bool dry_run) {
  if (dry_run) return "nothing written (dry run)";
  return outcome.written ? "wrote " + Escape(outcome.output)
                         : "file left as it is";
}

}  // namespace namekeep::cli
