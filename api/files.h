// Work on files that needs no Model.

#ifndef NAMEKEEP_API_FILES_H_
#define NAMEKEEP_API_FILES_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/api/reports.h"

namespace namekeep {

struct OutputKind {
  bool is_stream = false;  // A device or a pipe, which cannot be replaced.
  bool is_standard_output = false;
};

// Fails, touching nothing, if `path` cannot be written. It spares the work
// before a save that would.
absl::StatusOr<OutputKind> InspectOutput(const std::string& path);

struct CheckFilesOptions : CheckOptions {
  LoadOptions load;
  std::optional<size_t> jobs;  // At once; by default, one a processor.
  // If set, it is told of each model that is being waited for.
  std::function<void(const std::string& path)> on_wait;
};

// A folder stands for the files at any depth that have a model's extension,
// sorted. Hidden entries are left out, and a folder that several links lead to
// is searched once. `visit` is called in order, on this thread.
CheckSummary CheckFiles(absl::Span<const std::string> paths,
                        const CheckFilesOptions& options,
                        absl::FunctionRef<void(const CheckReport&)> visit);

// Carries a side file through a map file, with the guards of Model::Save.
// `output` may be empty for a dry run. `report` is filled in before
// OutputOptions::before_commit is called.
absl::Status RemapFile(const std::string& path, const std::string& output,
                       const RemapRequest& request, RemapReport& report);

}  // namespace namekeep

#endif  // NAMEKEEP_API_FILES_H_
