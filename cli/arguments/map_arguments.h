// The arguments for the name maps that commands read and write.

#ifndef NAMEKEEP_CLI_ARGUMENTS_MAP_ARGUMENTS_H_
#define NAMEKEEP_CLI_ARGUMENTS_MAP_ARGUMENTS_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/command.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/stored_map.h"
#include "namekeep/passes/pass.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/file/output_target.h"

namespace namekeep::cli {

// --map and --reverse.
class MapInput {
 public:
  void Declare(Arguments& arguments);

  const std::string& path() const { return path_; }
  bool reverse() const { return reverse_; }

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

  // Call it before any work: it refuses an unwritable path.
  absl::Status Prepare(bool dry_run);

  // Call it before the pass runs.
  void Watch(const Module& module, bool model_is_replaced);

  // These write the file, but not yet in its place. They refuse to replace a
  // map that may be the only way back to old names.
  absl::Status Write(const PassResult& result);
  absl::Status Write(const StoredMap& map);

  // Commit comes once the model is whole and before it takes its place, so that
  // its old names are never lost. Close keeps that, or takes it back.
  absl::Status Commit();
  void Close(bool keeps);

  // As in "saved the map as names.json", for the summary; or empty.
  const std::string& Outcome() const { return outcome_; }

 private:
  // Returns whether to write.
  absl::StatusOr<bool> ClaimPlace(bool has_changes);
  absl::Status Print(const StoredMap& map);

  std::string path_;
  bool dry_run_ = false;
  std::optional<file::OutputTarget> target_;
  std::string_view why_old_map_stays_;
  std::optional<MapRecorder> recorder_;
  std::unique_ptr<file::OutputFile> file_;
  std::string outcome_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_MAP_ARGUMENTS_H_
