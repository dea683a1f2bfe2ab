#ifndef NAMEKEEP_CLI_COMMANDS_EDIT_COMMAND_H_
#define NAMEKEEP_CLI_COMMANDS_EDIT_COMMAND_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/api/model.h"
#include "namekeep/cli/command.h"
#include "namekeep/cli/output_flags.h"

namespace namekeep::cli {

// A command that loads a model, edits it, saves it and reports.
class EditCommand : public Command {
 public:
  Options Declare() final;
  absl::StatusOr<ExitStatus> Run() final;

 protected:
  virtual Options OwnOptions() = 0;
  // Refuses bad usage, before the model is read.
  virtual absl::Status Prepare() = 0;
  virtual absl::StatusOr<PassReport> Edit(Model& model,
                                          const ReportOptions& options) = 0;

  // The pass, if it may run on several models at once.
  virtual const PassRequest* PassForSeveral() const { return nullptr; }

  Destination output_;
  LoadOptions loading_;
  SaveOptions saving_;
  std::vector<std::string> summary_;  // Its clauses.
  bool is_for_names_ = true;

 private:
  absl::Status Save(Model& model, const PassReport& report);

  absl::Status RunOnSeveral();
  void PrintOutcome(const std::string& path, const PassReport& report,
                    const SaveReport& saved, bool tells_of_map);

  std::vector<std::string> paths_;
  Style style_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_COMMANDS_EDIT_COMMAND_H_
