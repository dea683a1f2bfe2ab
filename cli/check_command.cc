#include "namekeep/cli/check_command.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/cli/console.h"
#include "namekeep/cli/json_output.h"
#include "namekeep/cli/model_input.h"
#include "namekeep/cli/name_arguments.h"
#include "namekeep/cli/rename_report.h"
#include "namekeep/ir/plural.h"
#include "namekeep/ir/status_macros.h"
#include "namekeep/passes/illegal_names.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_profile.h"

namespace namekeep::cli {
namespace {

using internal::Plural;

// The faults to list, and how many of each code that leaves out.
struct Selection {
  std::vector<size_t> listed;
  std::map<std::string_view, size_t> left_out;
  size_t repairable = 0;
  size_t illegal = 0;
};

Selection Select(const NameCheck& check, bool all) {
  Selection selection;
  std::map<std::pair<Severity, std::string_view>, size_t> seen;
  for (size_t fault = 0; fault < check.fault_count(); ++fault) {
    if (check.is_repairable(fault)) ++selection.repairable;
    if (check.code(fault) == internal::kIllegalNameCode &&
        check.severity(fault) == Severity::kError) {
      ++selection.illegal;
    }
    if (all ||
        ++seen[{check.severity(fault), check.code(fault)}] <= kListedPerCode) {
      selection.listed.push_back(fault);
    } else {
      ++selection.left_out[check.code(fault)];
    }
  }
  return selection;
}

std::string Summary(const NameCheck& check, const Selection& selection) {
  if (check.fault_count() == 0) return "no name faults";
  std::string text = absl::StrCat(Plural(check.error_count(), "error"), ", ",
                                  Plural(check.warning_count(), "warning"));
  if (selection.repairable > 0) {
    absl::StrAppend(&text, "; `namekeep fix` repairs ", selection.repairable);
  }
  if (selection.illegal > 0) {
    absl::StrAppend(&text, "; `namekeep legalize` repairs ", selection.illegal);
  }
  if (!selection.left_out.empty()) {
    const auto append = [](std::string* out, const auto& entry) {
      absl::StrAppend(out, entry.second, " ", entry.first);
    };
    absl::StrAppend(&text, "; not listed (see --all): ",
                    absl::StrJoin(selection.left_out, ", ", append));
  }
  return text;
}

class CheckCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"check", "List the faults in a model's names",
            "Errors are what the format's tools reject, miscompute or cannot "
            "look up.\n"
            "Warnings are what they tolerate but its specification forbids, "
            "and stale\nreferences. "
            "The exit status is 1 if there are errors.\n\n"
            "Example:\n  namekeep check model.onnx"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Paths("MODEL", paths_, "The models to check");
    arguments.Flag("--strict", strict_, "Exit with 1 on warnings too");
    profile_arguments_.Declare(arguments);
    arguments.Flag("--all", all_,
                   "List every fault, not just the first 10 of each kind");
    arguments.Flag("--json", json_, "Print the faults as JSON");
    input_.Declare(arguments);
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_ASSIGN_OR_RETURN(profile_, profile_arguments_.Get());
    std::optional<JsonOutput> json;
    if (json_) json.emplace().BeginArray("models");
    ExitStatus worst = kDone;
    for (const std::string& path : paths_) {
      if (json.has_value()) {
        json->BeginObject();
        json->String("path", path);
      }
      worst =
          std::max(worst, CheckOne(path, json.has_value() ? &*json : nullptr));
      if (json.has_value()) json->End();
    }
    return worst;
  }

 private:
  ExitStatus CheckOne(const std::string& path, JsonOutput* json) const {
    const absl::StatusOr<Module> module = input_.Read(path);
    if (!module.ok()) {
      if (json != nullptr) json->String("error", module.status().message());
      PrintError(module.status().message());
      return kRefused;
    }
    ShowProgress(path, "checking");
    NameCheck check = profile_.has_value() ? NameCheck(*module, *profile_)
                                           : NameCheck(*module);
    const Selection selection = Select(check, all_);
    if (json != nullptr) {
      json->Count("errors", check.error_count());
      json->Count("warnings", check.warning_count());
      json->Count("not_listed", check.fault_count() - selection.listed.size());
      json->BeginArray("diagnostics");
    }
    const auto show = [&](const Diagnostic& diagnostic) {
      json != nullptr ? json->Add(diagnostic) : PrintFinding(path, diagnostic);
    };
    for (const size_t fault : selection.listed) show(check.Describe(fault));
    for (const Diagnostic& note : check.Notes()) show(note);
    if (json != nullptr) {
      json->End();
    } else {
      PrintSummary(path, Summary(check, selection));
    }
    return (strict_ ? check.fault_count() : check.error_count()) > 0
               ? kFaultsFound
               : kDone;
  }

  std::vector<std::string> paths_;
  ModelInput input_;
  ProfileArguments profile_arguments_;
  std::optional<NameProfile> profile_;
  bool strict_ = false;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() {
  return std::make_unique<CheckCommand>();
}

}  // namespace namekeep::cli
