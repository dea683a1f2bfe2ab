// Tells the user what was renamed, and what became of the file.

#ifndef NAMEKEEP_CLI_REPORTS_RENAME_REPORT_H_
#define NAMEKEEP_CLI_REPORTS_RENAME_REPORT_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/reports/json_output.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep::cli {

// How many of each sort a report lists, without --all.
inline constexpr size_t kListedRenames = 20;
inline constexpr size_t kListedPerCode = 10;

struct RenameReport {
  const std::string& path;
  const Module& module;
  const PassResult& pass;
  const Destination& output;
  const WriteResult& written;
  // Each is empty if there is none.
  const std::string& map_path;
  const std::string& init_net_path;
  const std::string& conversion;  // As in "TFLite to ONNX".
};

// Lists the first few renames of each sort, or `all`, then warnings and a
// summary.
void PrintReport(const RenameReport& report, bool all);

// Lists every rename. Warnings go to standard error as well.
void PrintJsonReport(const RenameReport& report);

// Parts of those two, for a file that is no model.
void PrintLeftOut(size_t count);
void PrintWarnings(std::string_view path, absl::Span<const Diagnostic> warnings,
                   bool all);
void AddOutcome(std::string_view path, const Destination& output, bool changed,
                JsonOutput& json);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_REPORTS_RENAME_REPORT_H_
