// The flags that say where results and files go.

#ifndef NAMEKEEP_CLI_OUTPUT_FLAGS_H_
#define NAMEKEEP_CLI_OUTPUT_FLAGS_H_

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "namekeep/api/options.h"
#include "namekeep/api/reports.h"

namespace namekeep::cli {

// --all and --json.
struct Style {
  Options Declare(const std::string& what);
  // JSON has every rename.
  ReportOptions report() const { return {all || json, all}; }

  bool all = false;
  bool json = false;
};

// -o, --in-place and --dry-run. `noun` is what is written, such as "model".
struct Destination {
  Options Declare(const std::string& noun, OutputOptions& options);
  // Call it before any work: it refuses a missing or unwritable output.
  absl::Status Prepare(const std::string& noun, const std::string& input,
                       OutputOptions& options);

  std::string path;
  bool in_place = false;
};

// For a further output, which may be empty.
absl::Status PrepareOutput(const std::string& path, bool dry_run);

// Makes `print` run before any file is moved, since standard output may fail
// too.
void PrintBeforeCommit(OutputOptions& options, std::function<void()> print);

// As in "wrote out.onnx".
std::string ShownOutcome(const FileOutcome& outcome, bool dry_run);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_OUTPUT_FLAGS_H_
