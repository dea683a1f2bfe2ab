// Finds the models that a list of files and folders stands for.

#ifndef NAMEKEEP_CLI_ARGUMENTS_MODEL_SEARCH_H_
#define NAMEKEEP_CLI_ARGUMENTS_MODEL_SEARCH_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"

namespace namekeep::cli {

struct FoundModel {
  std::string path;
  absl::Status status;  // An error for a folder that gives no model.
};

struct ModelSearch {
  std::vector<FoundModel> models;  // At least one for each path.
  // Other programs' files with a model's extension, and links to nothing.
  std::vector<std::string> skipped;
  bool searched_a_folder = false;
};

// A file stands for itself. A folder stands for the files at any depth that
// have a model's extension, sorted; hidden entries are left out, and a folder
// that several links lead to is searched once.
ModelSearch FindModels(absl::Span<const std::string> paths);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_MODEL_SEARCH_H_
