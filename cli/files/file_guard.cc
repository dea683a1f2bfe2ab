#include "namekeep/cli/files/file_guard.h"

#include <sys/stat.h>

#include <filesystem>
#include <set>
#include <system_error>

#include "absl/base/no_destructor.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep::cli {
namespace {

// Empty for a device that any number may use.
std::string IdentityOf(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) == 0) {
    return S_ISCHR(status.st_mode) && path != "/dev/stdout"
               ? ""
               : absl::StrCat(status.st_dev, ":", status.st_ino);
  }
  // It follows a link to a file that is not there yet.
  const absl::StatusOr<file::OutputTarget> target =
      file::FindOutputTarget(path);
  std::error_code error;
  return std::filesystem::weakly_canonical(
      std::filesystem::absolute(
          target.ok() ? target->path : std::filesystem::path(path), error),
      error);
}

// Empty unless it is a regular file.
std::string StateOf(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return absl::StrCat(status.st_ino, " ", status.st_size, " ",
                      status.st_mtim.tv_sec, ".", status.st_mtim.tv_nsec, " ",
                      status.st_ctim.tv_sec, ".", status.st_ctim.tv_nsec);
}

std::set<std::string> DataPaths(const Module& module,
                                const std::string& model_path) {
  std::set<std::string> paths;
  const internal::Source* source = internal::ModuleAccess::source(module);
  if (source == nullptr) return paths;
  const internal::Respelling& names =
      internal::ModuleAccess::text_edits(module).respelled;
  const std::set<std::string_view> locations(source->external_files().begin(),
                                             source->external_files().end());
  for (const std::string_view location : locations) {
    paths.insert(file::FolderOf(model_path) /
                 names.Of(internal::Symbol::kFile, location));
  }
  return paths;
}

}  // namespace

FileGuard& FileGuard::Get() {
  static absl::NoDestructor<FileGuard> guard;
  return *guard;
}

bool FileGuard::IsSameFile(const std::string& a, const std::string& b) {
  return !a.empty() && !b.empty() && IdentityOf(a) == IdentityOf(b);
}

void FileGuard::WillRead(const std::string& path, std::string_view what) {
  inputs_.push_back({path, StateOf(path)});
  claims_.emplace(IdentityOf(path), what);
}

void FileGuard::WillReadDataOf(const Module& module,
                               const std::string& model_path,
                               std::string_view what) {
  for (const std::string& path : DataPaths(module, model_path)) {
    WillRead(path, absl::StrCat(what, "'s external data"));
  }
}

void FileGuard::WillCopyDataOf(const Module& module, const std::string& path) {
  for (const std::string& data : DataPaths(module, path)) {
    claims_.emplace(IdentityOf(data), "the model's external data");
  }
}

absl::Status FileGuard::WillWrite(const std::string& path,
                                  std::string_view what,
                                  std::string_view replaces) {
  const std::string identity = path.empty() ? "" : IdentityOf(path);
  if (identity.empty()) return absl::OkStatus();
  const absl::StatusOr<file::OutputTarget> target =
      file::FindOutputTarget(path);
  // A stream adds to a file, and so replaces none.
  if (target.ok() && target->is_stream) replaces = "";
  for (auto [claim, end] = claims_.equal_range(identity); claim != end;
       ++claim) {
    if (claim->second == replaces) continue;
    return file::AtPath(path, absl::InvalidArgumentError(absl::StrCat(
                                  "writing ", what, " here would overwrite ",
                                  claim->second, "; choose another path")));
  }
  claims_.emplace(identity, what);
  return absl::OkStatus();
}

absl::Status FileGuard::CheckInputsUnchanged() const {
  for (const Input& input : inputs_) {
    if (input.state.empty() || input.state == StateOf(input.path)) continue;
    return file::AtPath(
        input.path,
        absl::AbortedError(
            "the file has changed since it was read; run the command again"));
  }
  return absl::OkStatus();
}

}  // namespace namekeep::cli
