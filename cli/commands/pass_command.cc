#include "namekeep/cli/commands/pass_command.h"

#include "namekeep/cli/reports/console.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/read_model.h"
#include "namekeep/converters/write_model.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {

void PassCommand::Declare(Arguments& arguments) {
  arguments.Path("MODEL", path_, "The model to read");
  output_.Declare(arguments);
  DeclareOptions(arguments);
  map_output_.Declare(arguments);
  arguments.Flag("--all", all_,
                 "List every rename and warning, not just the first few");
  arguments.Flag("--json", json_, "Print the renames and warnings as JSON");
  init_net_.Declare(arguments);
  input_.Declare(arguments);
}

// Otherwise an ONNX or TFLite model stays one, whatever its file is called.
std::optional<internal::Format> PassCommand::TargetFor(
    const Module& module) const {
  using internal::Format;
  if (prints_ir_) return Format::kIr;
  const std::optional<Format> named =
      output_.in_place() ? std::nullopt
                         : internal::FormatOfExtension(output_.path());
  const auto is_flexible = [](Format format) {
    return format == Format::kIr || IsNetDef(format);
  };
  if (!named.has_value() || Converts() ||
      (is_flexible(internal::FormatOf(module)) && is_flexible(*named))) {
    return named;
  }
  return std::nullopt;
}

absl::StatusOr<WriteResult> PassCommand::Write(const Module& module,
                                               const PassResult& result) {
  NK_RETURN_IF_ERROR(map_output_.Write(result.renames));
  WriteResult written;
  if (output_.IsWanted(result.changed)) {
    internal::WriteRequest options;
    options.dry_run = output_.dry_run();
    options.format = TargetFor(module);
    options.always_print = Converts();
    options.before_commit = [this] { return map_output_.Commit(); };
    options.init_net = init_net_.output();
    NK_ASSIGN_OR_RETURN(
        written,
        internal::WriteModelFile(module, OutputPath(output_.path()), options));
  }
  NK_RETURN_IF_ERROR(map_output_.Commit());
  return written;
}

absl::StatusOr<ExitStatus> PassCommand::Run() {
  NK_RETURN_IF_ERROR(CheckOptions());
  prints_ir_ = Converts() && output_.DefaultToStandardOutput();
  NK_RETURN_IF_ERROR(output_.Prepare(path_));
  NK_RETURN_IF_ERROR(map_output_.Prepare(path_, output_));
  NK_RETURN_IF_ERROR(init_net_.Prepare(path_, output_, map_output_.path()));
  internal::ReadRequest reading;
  reading.init_net = init_net_.input();
  NK_ASSIGN_OR_RETURN(Module module, input_.Read(path_, reading));

  ShowProgress(path_, "renaming");
  NK_RETURN_IF_ERROR(map_output_.Watch(module));
  NK_ASSIGN_OR_RETURN(const PassResult result, RunPass(module));

  ShowProgress(path_, "writing");
  NK_ASSIGN_OR_RETURN(const WriteResult written, Write(module, result));
  const RenameReport report = {path_,
                               module,
                               result,
                               output_,
                               written,
                               map_output_.path(),
                               init_net_.output(),
                               ""};
  json_ ? PrintJsonReport(report) : PrintReport(report, all_);
  return kDone;
}

}  // namespace namekeep::cli
