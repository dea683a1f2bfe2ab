#include "namekeep/cli/reports/check_report.h"

#include <map>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/rename_report.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/passes/check/illegal_names.h"
#include "namekeep/support/text/plural.h"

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

}  // namespace

CheckReport::CheckReport(const Options& options,
                         std::vector<std::string> skipped)
    : options_(options), skipped_(std::move(skipped)) {
  if (options.json) json_.emplace().BeginArray("models");
}

void CheckReport::AddChecked(const std::string& path, NameCheck& check) {
  if (check.error_count() > 0) {
    ++with_errors_;
  } else {
    ++(check.fault_count() > 0 ? with_only_warnings_ : clean_);
  }
  const Selection selection = Select(check, options_.all);
  if (json_.has_value()) {
    json_->BeginObject();
    json_->String("path", path);
    json_->Count("errors", check.error_count());
    json_->Count("warnings", check.warning_count());
    json_->Count("not_listed", check.fault_count() - selection.listed.size());
    json_->BeginArray("diagnostics");
  }
  const auto show = [&](const Diagnostic& diagnostic) {
    json_.has_value() ? json_->Add(diagnostic) : PrintFinding(path, diagnostic);
  };
  for (const size_t fault : selection.listed) show(check.Describe(fault));
  for (const Diagnostic& note : check.Notes()) show(note);
  if (json_.has_value()) {
    json_->End();
    json_->End();
  } else {
    PrintSummary(path, Summary(check, selection));
  }
}

void CheckReport::AddUnreadable(const std::string& path,
                                const absl::Status& error) {
  ++unreadable_;
  if (json_.has_value()) {
    json_->BeginObject();
    json_->String("path", path);
    json_->String("error", error.message());
    json_->End();
  }
  PrintError(error.message());
}

ExitStatus CheckReport::Finish(bool with_tally) {
  if (json_.has_value()) {
    FinishJson(*json_);
    json_.reset();
  } else if (with_tally) {
    for (const std::string& path : skipped_) {
      if (options_.all) PrintSummary(path, "skipped, since it is no model");
    }
    PrintAside(Tally());
  }
  if (unreadable_ > 0) return kRefused;
  return with_errors_ > 0 || (options_.strict && with_only_warnings_ > 0)
             ? kFaultsFound
             : kDone;
}

std::string CheckReport::Tally() const {
  std::string text =
      absl::StrCat(Plural(model_count(), "model"), ": ", clean_, " clean");
  for (const auto& [count, state] :
       {std::pair(with_errors_, " with errors"),
        std::pair(with_only_warnings_, " with only warnings"),
        std::pair(unreadable_, " unreadable")}) {
    if (count > 0) absl::StrAppend(&text, ", ", count, state);
  }
  if (!skipped_.empty()) {
    absl::StrAppend(&text, "; skipped ", Plural(skipped_.size(), "other file"),
                    options_.all ? "" : " (see --all)");
  }
  return text + "\n";
}

void CheckReport::FinishJson(JsonOutput& json) const {
  json.End();
  json.BeginArray("skipped");
  for (const std::string& path : skipped_) {
    json.BeginObject();
    json.String("path", path);
    json.End();
  }
  json.End();
  json.BeginObject("summary");
  json.Count("models", model_count());
  json.Count("clean", clean_);
  json.Count("with_errors", with_errors_);
  json.Count("with_only_warnings", with_only_warnings_);
  json.Count("unreadable", unreadable_);
}

}  // namespace namekeep::cli
