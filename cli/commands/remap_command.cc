#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/api/files.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/output_flags.h"
#include "namekeep/cli/process.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/phrases.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

void PrintRemapped(absl::Span<const RemappedName> renames, bool all) {
  const auto listed =
      renames.subspan(0, all ? SIZE_MAX : ReportOptions::kListedRenames);
  for (const RemappedName& rename : listed) {
    PrintResult(absl::StrCat(
        Quote(rename.old_name), " -> ", Quote(rename.new_name),
        rename.line > 0 ? absl::StrCat(" at line ", rename.line) : "", "\n"));
  }
  PrintResult(ShownLeftOut(renames.size() - listed.size()));
}

class RemapCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"remap",
            "Carry a calibration table, a configuration or a name list through "
            "a map",
            "Reads TensorRT calibration caches, AIMET encodings, onnxruntime's "
            "calibration\n"
            "tables, Triton's config.pbtxt, genai_config.json, plain lists of "
            "names, and\n"
            "with --key a list in any JSON or YAML. Only the names change.\n\n"
            "Example:\n  namekeep remap calibration.cache --map names.json -o "
            "new.cache"};
  }

  Options Declare() override {
    Options options = {
        TextOption("FILE", "FILE", path_, "The file that is keyed by names")};
    Append(options, OptionsOf(request_));
    Append(options, output_.Declare("file", request_.output));
    Append(options, style_.Declare("renames and warnings"));
    return options;
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_RETURN_IF_ERROR(output_.Prepare("file", path_, request_.output));
    RemapReport report;
    PrintBeforeCommit(request_.output, [&] {
      style_.json ? StartJson()->Add(report)
                  : PrintRemapped(report.renames, style_.all);
    });
    NK_RETURN_IF_ERROR(RemapFile(path_, output_.path, request_, report));
    if (report.written) NoteFilesWritten();
    for (const Diagnostic& remark :
         Abridged(report.diagnostics, style_.report())) {
      PrintRemark(path_, remark);
    }
    if (style_.json) return kDone;
    const bool dry_run = request_.output.dry_run;
    PrintSummary(path_,
                 absl::StrCat(dry_run ? "would rename " : "renamed ",
                              report.renames.size(), " of ",
                              Counted(report.renames.size() + report.unchanged +
                                          report.not_placed,
                                      "name"),
                              " (", report.format, "); ",
                              report.not_placed > 0
                                  ? absl::StrCat("could not place ",
                                                 report.not_placed, "; ")
                                  : "",
                              ShownOutcome(report, dry_run)));
    return kDone;
  }

 private:
  std::string path_;
  RemapRequest request_;
  Destination output_;
  Style style_;
};

}  // namespace

std::unique_ptr<Command> MakeRemapCommand() {
  return std::make_unique<RemapCommand>();
}

}  // namespace namekeep::cli
