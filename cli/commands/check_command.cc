#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "namekeep/cli/arguments/model_input.h"
#include "namekeep/cli/arguments/model_search.h"
#include "namekeep/cli/arguments/name_arguments.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/reports/check_report.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/ir/escape.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/support/ordered_work.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

// Each job holds up to two files open, and a process may commonly hold 1024.
constexpr size_t kMostJobs = 256;

struct CheckedModel {
  CheckedModel(Module read, const std::optional<NameProfile>& profile)
      : module(std::move(read)),
        check(profile.has_value() ? NameCheck(module, *profile)
                                  : NameCheck(module)) {}

  Module module;
  NameCheck check;
};

class CheckCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"check", "List the faults in the names of models",
            "Errors are what the format's tools reject, miscompute or cannot "
            "look up.\n"
            "Warnings are what they tolerate but its specification forbids, "
            "and stale\nreferences. "
            "The exit status is 1 if there are errors.\n\n"
            "Example:\n  namekeep check model.onnx models/"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Paths("MODEL", paths_,
                    "The models, or folders to search for them");
    arguments.Flag("--strict", options_.strict, "Exit with 1 on warnings too");
    profile_arguments_.Declare(arguments);
    arguments.Flag("--all", options_.all,
                   "List every fault, not just the first 10 of each kind");
    arguments.Flag("--json", options_.json, "Print the faults as JSON");
    arguments.Text("-j,--jobs", jobs_, "N",
                   "Models to check at once; by default, one a processor");
    input_.Declare(arguments);
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_ASSIGN_OR_RETURN(profile_, profile_arguments_.Get());
    NK_ASSIGN_OR_RETURN(const size_t jobs, Jobs());
    ModelSearch search = FindModels(paths_);
    const std::vector<FoundModel>& models = search.models;
    // A folder that is empty needs only its error.
    const bool with_tally =
        models.size() + search.skipped.size() > 1 ||
        (search.searched_a_folder && models.front().status.ok());
    CheckReport report(options_, std::move(search.skipped));
    ShowProgress(models.front().path, "checking");
    internal::WorkInOrder(
        models.size(), jobs, [&](size_t index) -> internal::Conclusion {
          return [&, index, print = Check(models[index], report)] {
            print();
            if (index + 1 < models.size()) {
              ShowProgress(models[index + 1].path, "checking");
            }
          };
        });
    return report.Finish(with_tally);
  }

 private:
  absl::StatusOr<size_t> Jobs() const {
    size_t jobs = internal::AvailableProcessors();
    if (jobs_.has_value() && (!absl::SimpleAtoi(*jobs_, &jobs) || jobs == 0)) {
      return absl::InvalidArgumentError("--jobs takes a number from 1, not " +
                                        Quote(*jobs_));
    }
    return std::min(jobs, kMostJobs);
  }

  // Runs on any thread, so it leaves the report to its conclusion.
  internal::Conclusion Check(const FoundModel& found,
                             CheckReport& report) const {
    absl::StatusOr<Module> module =
        found.status.ok() ? input_.ReadSilently(found.path) : found.status;
    if (module.ok()) {
      return [&, model = std::make_shared<CheckedModel>(*std::move(module),
                                                        profile_)] {
        report.AddChecked(found.path, model->check);
      };
    }
    return [&, error = module.status()] {
      report.AddUnreadable(found.path, error);
    };
  }

  std::vector<std::string> paths_;
  ModelInput input_;
  ProfileArguments profile_arguments_;
  std::optional<NameProfile> profile_;
  CheckReport::Options options_;
  std::optional<std::string> jobs_;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() {
  return std::make_unique<CheckCommand>();
}

}  // namespace namekeep::cli
