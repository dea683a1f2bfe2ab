// The arguments for the name maps that commands read and write.

#ifndef NAMEKEEP_CLI_ARGUMENTS_MAP_ARGUMENTS_H_
#define NAMEKEEP_CLI_ARGUMENTS_MAP_ARGUMENTS_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/command.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/file/output_target.h"

namespace namekeep::cli {

// --map and --reverse.
class MapInput {
 public:
  void Declare(Arguments& arguments);

  const std::string& path() const { return path_; }
  bool reverse() const { return reverse_; }

  // Refuses an output that would overwrite the map.
  absl::Status CheckIsNot(const std::string& output_path) const;

  // Prints the reader's notes. `is_name` is as in MapReadOptions.
  absl::StatusOr<StoredMap> Read(
      std::function<bool(std::string_view)> is_name) const;

 private:
  std::string path_;
  bool reverse_ = false;
};

// --map-out. Without it, every call does nothing.
class MapOutput {
 public:
  void Declare(Arguments& arguments);

  const std::string& path() const { return path_; }

  // Call it before any work: it refuses an unwritable path, and the model's.
  absl::Status Prepare(const std::string& model_path,
                       const Destination& model_output);

  // Refuses the path of the model's external data, beside either copy of the
  // model.
  absl::Status CheckIsNoDataOf(const Module& module) const;
  // Call it before the pass runs. It makes that check too.
  absl::Status Watch(const Module& module);

  // Write comes before the model. Commit comes once the model is whole and
  // before it takes its place, so that its old names are never lost. Again, it
  // does nothing.
  absl::Status Write(const NameMap& renames);
  absl::Status Write(const StoredMap& map);
  absl::Status Commit();

 private:
  std::string path_;
  std::vector<std::filesystem::path> model_folders_;
  std::optional<file::OutputTarget> target_;  // Absent in a dry run.
  std::optional<MapRecorder> recorder_;

  std::unique_ptr<file::OutputFile> file_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_MAP_ARGUMENTS_H_
