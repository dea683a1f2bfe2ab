// Files that a model names by a path relative to its own folder.

#ifndef NAMEKEEP_CONVERTERS_FILE_EXTERNAL_FILES_H_
#define NAMEKEEP_CONVERTERS_FILE_EXTERNAL_FILES_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/text_edits.h"
#include "namekeep/support/file/made_paths.h"
#include "namekeep/support/file/output_target.h"

namespace namekeep::file {

// Where a model's file lies. Both are empty for the likes of /dev/stdin, whose
// neighbours are not the model's.
struct ModelFolder {
  static ModelFolder Of(const std::string& model_path);

  std::filesystem::path path;  // Absolute.
  // That of the real file, if the model is a link, as in Hugging Face's cache.
  std::filesystem::path behind_link = {};  // NOLINT(*-member-init)
};

// The real path of `location` in `folder`; it need not exist. PermissionDenied
// if it leaves the folder, by being absolute, by "..", or by a symbolic link
// that does not end beside the model's real file.
absl::StatusOr<std::filesystem::path> ResolveInside(const ModelFolder& folder,
                                                    std::string_view location);

// Brings a model's external files to the folder of its new copy. Unless Keep is
// called, the destructor removes every file and folder that it made.
class ExternalFileCopier {
 public:
  // Decides what to copy, touching nothing. It fails where a different file is
  // in the way, also of one that is not copied, or where `model` would itself
  // overwrite an external file.
  absl::Status Plan(const ModelFolder& from,
                    absl::Span<const std::string_view> locations,
                    const Respelling& new_names, const OutputTarget& model);

  // Fails if another file has come to the place of one that is not copied.
  absl::Status CheckForStrangers() const;

  absl::Status Copy(const Access& access);
  bool has_work() const { return !jobs_.empty(); }
  void Keep() { made_.Keep(); }

  std::vector<std::string> planned_paths() const;
  // About the files that are missing or were not followed.
  const std::vector<Diagnostic>& warnings() const { return warnings_; }

 private:
  struct Job {
    std::filesystem::path from;
    std::filesystem::path to;
    std::string shown_path;
  };

  absl::Status PlanOne(const ModelFolder& from, std::string_view location,
                       std::string_view new_location,
                       const OutputTarget& model);
  void PlanDetours(const std::filesystem::path& to, std::string_view location);
  void Warn(std::string_view code, std::string_view location,
            std::string_view what);

  std::vector<Job> jobs_;
  std::vector<Job> left_behind_;
  std::vector<std::filesystem::path> detours_;
  std::vector<Diagnostic> warnings_;
  MadePaths made_;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_EXTERNAL_FILES_H_
