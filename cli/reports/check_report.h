#ifndef NAMEKEEP_CLI_REPORTS_CHECK_REPORT_H_
#define NAMEKEEP_CLI_REPORTS_CHECK_REPORT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/cli/command.h"
#include "namekeep/cli/reports/json_output.h"
#include "namekeep/passes/name_check.h"

namespace namekeep::cli {

// Prints what `check` finds, a model at a time, and keeps the tally.
class CheckReport {
 public:
  struct Options {
    bool strict = false;
    bool all = false;
    bool json = false;
  };

  // `skipped` are the files in folders that are no models.
  CheckReport(const Options& options, std::vector<std::string> skipped);

  void AddChecked(const std::string& path, NameCheck& check);
  void AddUnreadable(const std::string& path, const absl::Status& error);

  // Ends the report, with the tally if `with_tally` or in JSON.
  ExitStatus Finish(bool with_tally);

 private:
  size_t model_count() const {
    return clean_ + with_errors_ + with_only_warnings_ + unreadable_;
  }
  std::string Tally() const;
  void FinishJson(JsonOutput& json) const;

  Options options_;
  std::vector<std::string> skipped_;
  std::optional<JsonOutput> json_;
  size_t clean_ = 0;
  size_t with_errors_ = 0;
  size_t with_only_warnings_ = 0;
  size_t unreadable_ = 0;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_REPORTS_CHECK_REPORT_H_
