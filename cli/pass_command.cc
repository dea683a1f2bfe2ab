#include "namekeep/cli/pass_command.h"

#include "namekeep/cli/console.h"
#include "namekeep/converters/model_file.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/status_macros.h"

namespace namekeep::cli {

void PassCommand::Declare(Arguments& arguments) {
  arguments.Path("MODEL", path_, "The model to read");
  output_.Declare(arguments);
  DeclareOptions(arguments);
  map_output_.Declare(arguments);
  arguments.Flag("--all", all_,
                 "List every rename and warning, not just the first few");
  arguments.Flag("--json", json_, "Print the renames and warnings as JSON");
  input_.Declare(arguments);
}

absl::StatusOr<WriteResult> PassCommand::Write(const Module& module,
                                               const PassResult& result) {
  NK_RETURN_IF_ERROR(map_output_.Write(result.renames));
  WriteResult written;
  if (output_.IsWanted(result.changed)) {
    WriteOptions options;
    options.dry_run = output_.dry_run();
    NK_ASSIGN_OR_RETURN(
        written,
        internal::WriteModelFile(module, OutputPath(output_.path()), options));
  }
  NK_RETURN_IF_ERROR(map_output_.Commit());
  return written;
}

absl::StatusOr<ExitStatus> PassCommand::Run() {
  NK_RETURN_IF_ERROR(CheckOptions());
  NK_RETURN_IF_ERROR(output_.Prepare(path_));
  NK_RETURN_IF_ERROR(map_output_.Prepare(path_, output_));
  NK_ASSIGN_OR_RETURN(Module module, input_.Read(path_));

  ShowProgress(path_, "renaming");
  NK_RETURN_IF_ERROR(map_output_.Watch(module));
  NK_ASSIGN_OR_RETURN(const PassResult result, RunPass(module));

  ShowProgress(path_, "writing");
  NK_ASSIGN_OR_RETURN(const WriteResult written, Write(module, result));
  const RenameReport report = {path_,   module,  result,
                               output_, written, map_output_.path()};
  json_ ? PrintJsonReport(report) : PrintReport(report, all_);
  return kDone;
}

}  // namespace namekeep::cli
