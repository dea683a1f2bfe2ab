#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/api/files.h"
#include "namekeep/api/files/find_models.h"
#include "namekeep/api/model.h"

namespace namekeep {
namespace {

using internal::FoundModel;

// Each job holds up to two files open, and a process may commonly hold 1024.
constexpr size_t kMostJobs = 256;

CheckReport CheckOne(const FoundModel& found,
                     const CheckFilesOptions& options) {
  const absl::StatusOr<Model> model =
      found.status.ok() ? Model::Load(found.path, options.load) : found.status;
  CheckReport report = model.ok() ? model->Check(options) : CheckReport();
  report.path = found.path;
  report.unreadable.Update(model.status());
  return report;
}

}  // namespace

CheckSummary CheckFiles(absl::Span<const std::string> paths,
                        const CheckFilesOptions& options,
                        absl::FunctionRef<void(const CheckReport&)> visit) {
  CheckSummary summary;
  const std::vector<FoundModel> models = internal::FindModels(paths, summary);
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
