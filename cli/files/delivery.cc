#include "namekeep/cli/files/delivery.h"

#include <csignal>
#include <utility>

#include "namekeep/cli/files/file_guard.h"
#include "namekeep/cli/process.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {

Delivery::~Delivery() {
  if (map_ != nullptr) map_->Close(/*keeps=*/false);
}

absl::Status Delivery::Begin(absl::FunctionRef<void()> print_results) {
  if (std::exchange(has_begun_, true)) return absl::OkStatus();
  NK_RETURN_IF_ERROR(FileGuard::Get().CheckInputsUnchanged());
  std::signal(SIGPIPE,
              SIG_IGN);  // `| head` is no reason to leave the work undone.
  print_results();
  NK_RETURN_IF_ERROR(FlushResults());
  interrupts_.emplace();
  // A pager may have kept the results waiting.
  NK_RETURN_IF_ERROR(FileGuard::Get().CheckInputsUnchanged());
  return map_ != nullptr ? map_->Commit() : absl::OkStatus();
}

void Delivery::Finish(bool wrote_files) {
  if (wrote_files) NoteFilesWritten();
  if (map_ != nullptr) map_->Close(/*keeps=*/true);
  interrupts_.reset();
}

absl::Status DeliverModel(
    const RenameReport& report, MapOutput& map, const ReportStyle& style,
    absl::FunctionRef<absl::StatusOr<WriteResult>(const WriteOptions&)> write) {
  NK_RETURN_IF_ERROR(map.Write(report.pass));
  ReportPrinter printer(report, style);
  Delivery delivery(&map);
  WriteOptions options;
  options.dry_run = report.output.dry_run();
  options.before_commit = [&] {
    return delivery.Begin([&] { printer.PrintRenames(); });
  };
  const bool is_wanted = report.output.IsWanted(report.pass.changed);
  absl::StatusOr<WriteResult> written =
      is_wanted || options.dry_run ? write(options) : WriteResult();
  if (written.ok()) {
    if (const absl::Status begun = options.before_commit(); !begun.ok()) {
      written = begun;
    }
  }
  if (!written.ok()) {
    printer.PrintFailure(written.status().message());
    return written.status();
  }
  delivery.Finish(!options.dry_run && (is_wanted || !map.path().empty()));
  printer.PrintOutcome(*written, map.Outcome());
  return absl::OkStatus();
}

}  // namespace namekeep::cli
