#include "namekeep/converters/file/external_data.h"

#include <algorithm>
#include <cstddef>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/converters/file/external_files.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/lfs_pointer.h"

namespace namekeep::file {
namespace {

// A process may have only so many mappings.
constexpr size_t kMaxKeptFiles = 4096;

using Code = absl::StatusCode;

absl::Status Unreadable(const ExternalRange& range, Code code,
                        std::string_view why) {
  return {code,
          absl::StrCat("external data file ", Quote(range.location), " ", why)};
}

absl::StatusOr<std::string> FindFile(const ModelFolder& folder,
                                     const ExternalRange& range) {
  if (folder.path.empty()) {
    return Unreadable(range, Code::kFailedPrecondition,
                      "cannot be found, because the model came from no folder");
  }
  const absl::StatusOr<std::filesystem::path> path =
      ResolveInside(folder, range.location);
  if (!path.ok()) {
    return Unreadable(range,
                      absl::IsPermissionDenied(path.status())
                          ? Code::kPermissionDenied
                          : Code::kNotFound,
                      path.status().message());
  }
  std::error_code error;
  if (!std::filesystem::is_regular_file(*path, error)) {
    return Unreadable(range, Code::kNotFound, "is missing");
  }
  return path->string();
}

absl::StatusOr<std::string_view> Cut(std::string_view file,
                                     const ExternalRange& range) {
  if (IsLfsPointer(file)) {
    return Unreadable(
        range, Code::kDataLoss,
        "is a Git LFS pointer; `git lfs pull` fetches the data itself");
  }
  const uint64_t wanted =
      std::max(range.length.value_or(0), range.least_length);
  if (range.offset > file.size() || wanted > file.size() - range.offset) {
    return Unreadable(range, Code::kOutOfRange,
                      absl::StrCat("is too short: it has ", file.size(),
                                   " bytes, and a tensor needs ", wanted,
                                   " from offset ", range.offset));
  }
  return file.substr(range.offset, range.length.value_or(file.size()));
}

}  // namespace

absl::StatusOr<std::string_view> ExternalData::Read(const ModelFolder& folder,
                                                    const ExternalRange& range,
                                                    std::string& storage) {
  const std::scoped_lock lock(mutex_);
  auto known = paths_.find(range.location);
  if (known == paths_.end()) {
    NK_ASSIGN_OR_RETURN(std::string path, FindFile(folder, range));
    known = paths_.emplace(range.location, std::move(path)).first;
  }
  const std::string& path = known->second;
  auto found = by_path_.find(path);
  if (found == by_path_.end()) {
    NK_ASSIGN_OR_RETURN(std::unique_ptr<InputFile> file, InputFile::Open(path));
    if (by_path_.size() == kMaxKeptFiles) {
      NK_ASSIGN_OR_RETURN(storage, Cut(file->bytes(), range));
      return storage;
    }
    file->CloseDescriptor();
    const SharingLimit limit(file->bytes().size());
    found = by_path_.emplace(path, Mapped{std::move(file), limit}).first;
  } else if (std::error_code error; std::filesystem::file_size(path, error) <
                                    found->second.file->bytes().size()) {
    // To touch what was cut off would kill the process.
    return Unreadable(range, Code::kOutOfRange,
                      "has shrunk since it was first read");
  }
  NK_ASSIGN_OR_RETURN(const std::string_view bytes,
                      Cut(found->second.file->bytes(), range));
  // Or a sweep over all weights would leave them all in memory.
  constexpr size_t kMostResidentBytes = size_t{128} << 20;
  if (bytes_since_release_ > kMostResidentBytes) {
    for (const auto& [unused, each] : by_path_) each.file->Release();
    bytes_since_release_ = 0;
  }
  bytes_since_release_ += bytes.size();
  if (found->second.limit.SpendOnce(bytes)) return bytes;
  return Unreadable(range, Code::kResourceExhausted,
                    "passes the limit on sharing: its tensors overlap, and "
                    "take many times its size");
}

}  // namespace namekeep::file
