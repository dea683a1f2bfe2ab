#include "namekeep/api/files/file_guard.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep::internal {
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
  return file::RealPath(target.ok() ? target->path
                                    : std::filesystem::path(path));
}

std::set<std::string> DataPaths(const Module& module,
                                const std::string& model_path) {
  std::set<std::string> paths;
  const Source* source = module.source();
  if (source == nullptr) return paths;
  const Respelling& names = module.text_edits().respelled;
  const std::set<std::string_view> locations(source->external_files().begin(),
                                             source->external_files().end());
  for (const std::string_view location : locations) {
    paths.insert(file::FolderOf(model_path) /
                 names.Of(Symbol::kFile, location));
  }
  return paths;
}

}  // namespace

std::string StateOf(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return absl::StrCat(status.st_ino, " ", status.st_size, " ",
                      status.st_mtim.tv_sec, ".", status.st_mtim.tv_nsec, " ",
                      status.st_ctim.tv_sec, ".", status.st_ctim.tv_nsec);
}

void FileGuard::Add(Input input) {
  claims_.emplace(IdentityOf(input.path), input.what);
  inputs_.push_back(std::move(input));
}

void FileGuard::LimitAccessTo(const std::string& path) {
  if (struct stat status = {}; stat(path.c_str(), &status) == 0) {
    access_ = access_.And(file::Access::Of(status));
  }
}

void FileGuard::WillRead(const std::string& path, std::string_view what) {
  if (what != kTheReadMap) LimitAccessTo(path);
  Add({path, file::FixedPath(path), std::string(what), StateOf(path), copies_});
}

void FileGuard::AddInputsOf(const FileGuard& other, std::string_view what) {
  access_ = access_.And(other.access_);
  for (Input input : std::vector(other.inputs_)) {
    if (absl::StartsWith(input.what, kTheReference)) continue;
    input.what = absl::StrReplaceAll(input.what, {{kTheModel, what}});
    input.may_change = true;  // Nothing more is read from it.
    const auto is_same = [&](const Input& known) {
      return known.path == input.path && known.what == input.what;
    };
    if (std::none_of(inputs_.begin(), inputs_.end(), is_same)) {
      Add(std::move(input));
    }
  }
}

void FileGuard::Merge(const FileGuard& other) {
  access_ = access_.And(other.access_);
  for (const Input& input : other.inputs_) Add(input);
}

void FileGuard::WillReadDataOf(const Module& module,
                               const std::string& model_path,
                               std::string_view what) {
  for (const std::string& path : DataPaths(module, model_path)) {
    WillRead(path, absl::StrCat(what, "'s external data"));
    inputs_.back().may_change = false;
  }
}

void FileGuard::WillCopyDataOf(const Module& module, const std::string& path) {
  for (const std::string& data : DataPaths(module, path)) {
    claims_.emplace(IdentityOf(data), kTheModelsData);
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
  for (Input& input : inputs_) {
    input.may_change = input.may_change && IdentityOf(input.path) != identity;
  }
  return absl::OkStatus();
}

bool FileGuard::WasRead(const std::string& path, std::string_view what) const {
  const auto [begin, end] = claims_.equal_range(IdentityOf(path));
  return std::any_of(begin, end,
                     [&](const auto& claim) { return claim.second == what; });
}

absl::Status FileGuard::CheckInputsUnchanged() const {
  for (const Input& input : inputs_) {
    if (input.may_change) continue;
    // One that is gone stays whole for as long as it is open.
    const std::string state = StateOf(input.path);
    if (input.state.empty() || state.empty() || input.state == state) continue;
    return file::AtPath(
        input.shown_path,
        absl::AbortedError(
            "the file has changed since it was read; start again"));
  }
  return absl::OkStatus();
}

void FileGuard::Refresh(const FileGuard& writer, size_t first) {
  claims_.clear();
  for (Input& input : std::exchange(inputs_, {})) {
    if (!writer.inputs_[first + inputs_.size()].may_change) {
      input.state = StateOf(input.path);
    }
    Add(std::move(input));
  }
}

}  // namespace namekeep::internal
