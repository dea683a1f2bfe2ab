// Finds the models that a list of files and folders stands for.

#ifndef NAMEKEEP_CLI_MODEL_SEARCH_H_
#define NAMEKEEP_CLI_MODEL_SEARCH_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"

namespace namekeep::cli {

struct FoundModel {
  std::string path;
  absl::Status status;  // An error for a folder that cannot be searched.
  bool was_named = true;
};

// A file stands for itself. A folder stands for the files at any depth that
// have a model's extension, sorted; hidden entries are left out, and a folder
// that several links lead to is searched once. Finding none there is an error.
std::vector<FoundModel> FindModels(absl::Span<const std::string> paths);

// Whether a file that could not be read is some other program's, which shares
// an extension with models, as Triton's config.pbtxt does.
bool IsForeignFile(const FoundModel& found);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_MODEL_SEARCH_H_
