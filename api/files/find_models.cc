#include "namekeep/api/files/find_models.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <system_error>

#include "absl/strings/match.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/safetensors/indexes.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep::internal {
namespace {

namespace fs = std::filesystem;

bool IsIndex(const fs::directory_entry& entry) {
  std::error_code error;
  if (!safetensors_format::MayBeIndex(entry) || !entry.is_regular_file(error)) {
    return false;
  }
  const auto input = file::InputFile::Open(entry.path());
  return input.ok() &&
         FormatOfContent((*input)->bytes()) == FormatNamed("safetensors-index");
}

class FolderSearch {
 public:
  FolderSearch(const fs::path& root, bool with_indexes)
      : with_indexes_(with_indexes), folders_{root} {
    // Links come last, so that a model is shown under its own folder's name.
    while (!folders_.empty() || !links_.empty()) {
      std::set<fs::path>& next = folders_.empty() ? links_ : folders_;
      Search(next.extract(next.begin()).value());
    }
    std::sort(models_.begin(), models_.end(),
              [](const auto& a, const auto& b) { return a.path < b.path; });
  }

  const std::vector<FoundModel>& models() const { return models_; }
  const std::set<std::string>& skipped() const { return skipped_; }

 private:
  void Search(const fs::path& folder) {
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (!error && !searched_.insert(real).second) return;
    for (fs::directory_iterator entry(folder, error), end;
         !error && entry != end; entry.increment(error)) {
      Consider(*entry);
    }
    if (error) {
      models_.push_back(
          {folder,
           file::SystemError(folder.string(), "cannot search", error.value())});
    }
  }

  void Consider(const fs::directory_entry& entry) {
    const fs::path& path = entry.path();
    if (absl::StartsWith(path.filename().string(), ".")) return;
    std::error_code error;
    const Format* format = with_indexes_ && IsIndex(entry)
                               ? FormatNamed("safetensors-index")
                               : FormatOfExtension(path);
    if (entry.is_directory(error)) {
      (entry.is_symlink(error) ? links_ : folders_).insert(path);
    } else if (format == nullptr || format->read == nullptr) {
      // It may have been meant for a folder of models.
      if (!entry.exists(error)) skipped_.insert(path);
    } else if (entry.is_other(error) ||  // Opening a pipe would wait for ever.
               IsOtherProgramsFile(path)) {
      skipped_.insert(path);
    } else {
      models_.push_back({path, absl::OkStatus()});
    }
  }

  bool with_indexes_;
  std::set<fs::path> folders_;
  std::set<fs::path> links_;
  std::set<fs::path> searched_;
  std::vector<FoundModel> models_;
  std::set<std::string> skipped_;
};

}  // namespace

std::vector<FoundModel> FindModels(absl::Span<const std::string> paths,
                                   CheckSummary& summary, bool with_indexes) {
  std::vector<FoundModel> models;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path == "-" || !fs::is_directory(path, error)) {
      models.push_back({path, absl::OkStatus(), fs::path(path).filename()});
      continue;
    }
    const FolderSearch search(path, with_indexes);
    for (const FoundModel& found : search.models()) {
      models.emplace_back(found).relative_path =
          fs::path(found.path).lexically_relative(path);
    }
    summary.skipped.insert(summary.skipped.end(), search.skipped().begin(),
                           search.skipped().end());
    if (search.models().empty()) {
      models.push_back(
          {path, file::AtPath(path, absl::NotFoundError(
                                        "no file in this folder is a model "
                                        "with an extension such as .onnx"))});
    }
    summary.found_models_in_a_folder |= models.back().status.ok();
  }
  return models;
}

}  // namespace namekeep::internal
