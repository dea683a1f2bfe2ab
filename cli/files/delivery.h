#ifndef NAMEKEEP_CLI_FILES_DELIVERY_H_
#define NAMEKEEP_CLI_FILES_DELIVERY_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/arguments/map_arguments.h"
#include "namekeep/cli/reports/rename_report.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/support/file/interrupts.h"

namespace namekeep::cli {

// Puts a command's files in place as a group, so that a refusal leaves none.
class Delivery {
 public:
  // `map` may be null. It must have been written, and must outlive this.
  explicit Delivery(MapOutput* map) : map_(map) {}
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;
  // Takes the map back, unless Finish was called.
  ~Delivery();

  // Call it once all files are whole, and before any is moved. The results go
  // first, since standard output may fail too; then the map takes its place.
  // Again, it does nothing.
  absl::Status Begin(absl::FunctionRef<void()> print_results);

  // Call it once the other files are in place, if there were any to write.
  void Finish(bool wrote_files);

 private:
  MapOutput* map_;
  bool has_begun_ = false;
  std::optional<file::HeldInterrupts> interrupts_;
};

// Writes the report's model through `write`, with its map, and tells of it.
absl::Status DeliverModel(
    const RenameReport& report, MapOutput& map, const ReportStyle& style,
    absl::FunctionRef<absl::StatusOr<WriteResult>(const WriteOptions&)> write);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_FILES_DELIVERY_H_
