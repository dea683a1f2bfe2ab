// Tells the user what was renamed, and what became of the file.

#ifndef NAMEKEEP_CLI_REPORTS_RENAME_REPORT_H_
#define NAMEKEEP_CLI_REPORTS_RENAME_REPORT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/reports/json_output.h"
#include "namekeep/converters/file/write_options.h"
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
  // Each is empty if there is none.
  const std::string& init_net_path;
  const std::string& conversion;  // As in "TFLite to ONNX".
};

struct ReportStyle {
  bool all = false;  // In text, every rename and warning; JSON always has them.
  bool json = false;
};

// In two steps, since the results must be out before a file is moved.
class ReportPrinter {
 public:
  ReportPrinter(const RenameReport& report, ReportStyle style)
      : report_(report), style_(style) {}

  void PrintRenames();
  // One of these follows. `map_outcome` is as MapOutput::Outcome gives it.
  void PrintOutcome(const WriteResult& written, std::string_view map_outcome);
  void PrintFailure(std::string_view message);

 private:
  void PrintJsonRenames();

  const RenameReport& report_;
  ReportStyle style_;
  std::vector<std::string> tallies_;
  std::optional<JsonOutput> json_;
};

// Parts of that, for a file that is no model.
void PrintLeftOut(size_t count);
void PrintWarnings(std::string_view path, absl::Span<const Diagnostic> warnings,
                   bool all);
void AddOutcome(std::string_view path, const Destination& output, bool changed,
                JsonOutput& json);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_REPORTS_RENAME_REPORT_H_
