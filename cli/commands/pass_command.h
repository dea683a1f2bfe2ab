#ifndef NAMEKEEP_CLI_COMMANDS_PASS_COMMAND_H_
#define NAMEKEEP_CLI_COMMANDS_PASS_COMMAND_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/arguments/init_net_arguments.h"
#include "namekeep/cli/arguments/map_arguments.h"
#include "namekeep/cli/arguments/model_input.h"
#include "namekeep/cli/command.h"
#include "namekeep/cli/reports/rename_report.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/pass.h"

namespace namekeep::cli {

// A command that reads a model, runs a naming pass, writes the model and its
// map, and reports.
class PassCommand : public Command {
 public:
  void Declare(Arguments& arguments) final;
  absl::StatusOr<ExitStatus> Run() final;

 protected:
  // Declares the command's own options.
  virtual void DeclareOptions(Arguments& arguments) = 0;

  // Refuses bad usage, before the model is read.
  virtual absl::Status CheckOptions() { return absl::OkStatus(); }

  virtual absl::StatusOr<PassResult> RunPass(Module& module) = 0;
  // Whether any output's extension chooses the format, and no output means IR
  // text.
  virtual bool Converts() const { return false; }

  size_t max_diagnostics_per_code() const {
    return style_.all ? SIZE_MAX : kListedPerCode;
  }

 private:
  absl::StatusOr<internal::Format> TargetFor(const Module& module,
                                             internal::Format source) const;

  std::string path_;
  ModelInput input_;
  Destination output_ = Destination("model");
  MapOutput map_output_;
  InitNetArguments init_net_;
  bool prints_ir_ = false;
  ReportStyle style_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_COMMANDS_PASS_COMMAND_H_
