#ifndef NAMEKEEP_API_FILES_FIND_MODELS_H_
#define NAMEKEEP_API_FILES_FIND_MODELS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "namekeep/api/reports.h"

namespace namekeep::internal {

struct FoundModel {
  std::string path;
  absl::Status status;  // An error for a folder that gives no model.
  // From the folder that was given; for a file that was given, its name.
  std::string relative_path = {};  // NOLINT(*-redundant-member-init)
};

// As CheckFiles describes it. `summary` learns what was skipped. Folders may
// also give the indexes of checkpoints.
std::vector<FoundModel> FindModels(absl::Span<const std::string> paths,
                                   CheckSummary& summary,
                                   bool with_indexes = false);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_FILES_FIND_MODELS_H_
