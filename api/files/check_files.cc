#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <future>
#include <set>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/types/span.h"
#include "namekeep/api/files.h"
#include "namekeep/api/model.h"
#include "namekeep/converters/formats.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep {
namespace {

namespace fs = std::filesystem;

// Each job holds up to two files open, and a process may commonly hold 1024.
constexpr size_t kMostJobs = 256;

struct FoundModel {
  std::string path;
  absl::Status status;  // An error for a folder that gives no model.
};

class FolderSearch {
 public:
  explicit FolderSearch(const fs::path& root) : folders_{root} {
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
    const Format* format = FormatOfExtension(path);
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

  std::set<fs::path> folders_;
  std::set<fs::path> links_;
  std::set<fs::path> searched_;
  std::vector<FoundModel> models_;
  std::set<std::string> skipped_;
};

std::vector<FoundModel> FindModels(absl::Span<const std::string> paths,
                                   CheckSummary& summary) {
  std::vector<FoundModel> models;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path == "-" || !fs::is_directory(path, error)) {
      models.push_back({path, absl::OkStatus()});
      continue;
    }
    const FolderSearch search(path);
    models.insert(models.end(), search.models().begin(), search.models().end());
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

CheckReport CheckOne(const FoundModel& found,
                     const CheckFilesOptions& options) {
  const absl::StatusOr<Model> model =
      found.status.ok() ? Model::Load(found.path, options.load) : found.status;
  CheckReport report = model.ok() ? model->Check(options) : CheckReport();
  report.path = found.path;
  report.unreadable = model.status();
  return report;
}

}  // namespace

CheckSummary CheckFiles(absl::Span<const std::string> paths,
                        const CheckFilesOptions& options,
                        absl::FunctionRef<void(const CheckReport&)> visit) {
  CheckSummary summary;
  const std::vector<FoundModel> models = FindModels(paths, summary);
  std::vector<std::promise<CheckReport>> reports(models.size());
  std::atomic<size_t> next = 0;
  const auto check_next = [&] {
    const size_t index = next++;
    if (index < models.size()) {
      reports[index].set_value(CheckOne(models[index], options));
    }
    return index < models.size();
  };
  // This thread is one of the jobs. Where the system allows no other, it does
  // all the work.
  const size_t jobs =
      std::min({options.jobs.value_or(std::thread::hardware_concurrency()),
                models.size(), kMostJobs});
  std::vector<std::future<void>> others;
  while (others.size() + 1 < jobs) {
    others.push_back(std::async([&] {
      while (check_next()) {
      }
    }));
  }
  for (size_t index = 0; index < models.size(); ++index) {
    if (options.on_wait) options.on_wait(models[index].path);
    std::future<CheckReport> coming = reports[index].get_future();
    while (coming.wait_for(std::chrono::seconds(0)) !=
               std::future_status::ready &&
           check_next()) {
    }
    const CheckReport report = coming.get();
    ++(!report.unreadable.ok() ? summary.unreadable
       : report.errors > 0     ? summary.with_errors
       : report.warnings > 0   ? summary.with_only_warnings
                               : summary.clean);
    visit(report);
  }
  return summary;
}

}  // namespace namekeep
