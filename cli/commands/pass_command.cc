#include "namekeep/cli/commands/pass_command.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/cli/files/delivery.h"
#include "namekeep/cli/files/file_guard.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/read_model.h"
#include "namekeep/converters/write_model.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {

void PassCommand::Declare(Arguments& arguments) {
  arguments.Path("MODEL", path_, "The model to read");
  output_.Declare(arguments);
  DeclareOptions(arguments);
  map_output_.Declare(arguments);
  arguments.Flag("--all", style_.all,
                 "List every rename and warning, not just the first few");
  arguments.Flag("--json", style_.json,
                 "Print the renames and warnings as JSON");
  init_net_.Declare(arguments);
  input_.Declare(arguments);
}

absl::StatusOr<internal::Format> PassCommand::TargetFor(
    const Module& module, internal::Format source) const {
  using internal::Format;
  if (prints_ir_) return Format::kIr;
  const Format own = internal::FormatOf(module);
  const std::optional<Format> named =
      internal::FormatOfExtension(output_.path());
  // ONNX files end in ".pb" too, and a file may keep a misleading extension.
  if (!named.has_value() || named == own ||
      (own == Format::kOnnx && named == Format::kNetDef) ||
      (own == source && named == internal::FormatOfExtension(path_))) {
    return own;
  }
  const auto is_flexible = [](Format format) {
    return format == Format::kIr || IsNetDef(format);
  };
  if (Converts() || (is_flexible(own) && is_flexible(*named))) return *named;
  return file::AtPath(
      output_.path(),
      absl::InvalidArgumentError(absl::StrCat(
          "the extension says ", internal::FormatTitle(*named),
          ", but this command would write ", internal::FormatTitle(own),
          "; `namekeep convert` changes the format")));
}

absl::StatusOr<ExitStatus> PassCommand::Run() {
  NK_RETURN_IF_ERROR(CheckOptions());
  prints_ir_ = Converts() && output_.DefaultToStandardOutput();
  NK_RETURN_IF_ERROR(output_.Prepare(path_));
  NK_RETURN_IF_ERROR(map_output_.Prepare(output_.dry_run()));
  NK_RETURN_IF_ERROR(init_net_.Prepare(output_));
  internal::ReadRequest reading;
  reading.init_net = init_net_.input();
  NK_ASSIGN_OR_RETURN(Module module, input_.Read(path_, kTheModel, reading));
  const internal::Format source = internal::FormatOf(module);
  const std::string output = OutputPath(output_.path());

  ShowProgress(path_, "renaming");
  internal::WriteRequest request;
  request.replaces_input = FileGuard::IsSameFile(InputPath(path_), output);
  map_output_.Watch(module, request.replaces_input);
  NK_ASSIGN_OR_RETURN(PassResult result, RunPass(module));

  ShowProgress(path_, "writing");
  NK_ASSIGN_OR_RETURN(request.format, TargetFor(module, source));
  request.always_print = Converts();
  request.init_net = init_net_.output();
  if (!map_output_.path().empty()) {
    const NameMap for_text = internal::NameAsWritten(module, request);
    if (!for_text.empty()) {
      result.renames = Compose(std::move(result.renames), for_text);
    }
  }
  FileGuard& guard = FileGuard::Get();
  guard.WillCopyDataOf(module, output);
  NK_RETURN_IF_ERROR(guard.WillWrite(
      output, request.format == source ? "the new model" : "another format",
      request.format == source ? kTheModel : ""));
  NK_RETURN_IF_ERROR(
      guard.WillWrite(request.init_net, "the new init net", kTheInitNet));
  NK_RETURN_IF_ERROR(DeliverModel(
      {path_, module, result, output_, request.init_net, ""}, map_output_,
      style_, [&](const WriteOptions& options) -> absl::StatusOr<WriteResult> {
        if (!output_.IsWanted(result.changed)) return WriteResult();
        static_cast<WriteOptions&>(request) = options;
        return internal::WriteModelFile(module, output, request);
      }));
  return kDone;
}

}  // namespace namekeep::cli
