#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/arguments/drawing_arguments.h"
#include "namekeep/cli/arguments/map_arguments.h"
#include "namekeep/cli/arguments/model_input.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/files/delivery.h"
#include "namekeep/cli/files/file_guard.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/rename_report.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/read_model.h"
#include "namekeep/converters/write_model.h"
#include "namekeep/ir/module.h"
#include "namekeep/lowering/tfl_to_onnx.h"
#include "namekeep/passes/pass.h"
#include "namekeep/support/file/path_error.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

using internal::Format;

class ConvertCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"convert", "Write a model in the format of the output's extension",
            "TFLite and Circle are lowered to ONNX, with their tensors' names. "
            "Any format\n"
            "becomes IR text (.ir), and that and NetDef (.pb, .pbtxt) become "
            "one another.\n"
            "A .dot file is a drawing for Graphviz. A warning tells of "
            "whatever the target\ncannot hold.\n\n"
            "Examples:\n  namekeep convert mobilenet.tflite -o mobilenet.onnx\n"
            "  namekeep convert predict_net.pb -o predict_net.pbtxt\n"
            "  namekeep convert model.onnx --to ir -o -"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Path("MODEL", path_, "The model to read");
    output_.Declare(arguments);
    std::vector<std::string> targets = internal::FormatNames();
    targets.emplace_back("dot");
    arguments.Choice("--to", to_, targets,
                     "Write this format, whatever the output is called");
    arguments.Flag("--from-signature", lowering_.from_signature,
                   "Give ONNX's inputs and outputs the signature's names");
    arguments.Text("--signature", lowering_.signature, "KEY",
                   "Lower the graph of this signature, and not the first");
    map_output_.Declare(arguments);
    arguments.Text("--op-prefix", op_prefix_, "P",
                   "What a NetDef's operator types gain in IR text, and lose "
                   "on the way back; the default is caffe2::");
    drawing_.Declare(arguments);
    arguments.Flag("--all", style_.all,
                   "List every rename and warning, not just the first few");
    arguments.Flag("--json", style_.json,
                   "Print the renames and warnings as JSON");
    input_.Declare(arguments);
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_RETURN_IF_ERROR(output_.Prepare(path_));
    NK_RETURN_IF_ERROR(map_output_.Prepare(output_.dry_run()));
    const std::optional<Format> target =
        to_.empty() ? internal::FormatOfExtension(output_.path())
                    : internal::FormatNamed(to_);
    const bool draws = to_.empty()
                           ? absl::EndsWithIgnoreCase(output_.path(), ".dot") ||
                                 absl::EndsWithIgnoreCase(output_.path(), ".gv")
                           : to_ == "dot";
    NK_RETURN_IF_ERROR(drawing_.Check(draws));
    if (!target.has_value() && !draws) {
      return absl::InvalidArgumentError(
          "say which format to write, with --to FORMAT or an output that ends "
          "in .onnx, .ir, .pb, .pbtxt or .dot");
    }
    internal::ReadRequest reading;
    reading.op_prefix = op_prefix_;
    NK_ASSIGN_OR_RETURN(Module module, input_.Read(path_, kTheModel, reading));
    const bool keeps_format = !draws && target == internal::FormatOf(module);
    const std::string conversion =
        absl::StrCat(internal::FormatTitle(internal::FormatOf(module)), " to ",
                     draws ? "DOT" : internal::FormatTitle(*target));
    NK_ASSIGN_OR_RETURN(PassResult result, Lower(module, target));
    result.changed = true;
    FileGuard& guard = FileGuard::Get();
    guard.WillCopyDataOf(module, Path());
    NK_RETURN_IF_ERROR(guard.WillWrite(
        Path(), keeps_format ? "the new model" : "another format",
        keeps_format ? kTheModel : ""));
    NK_RETURN_IF_ERROR(
        DeliverModel({path_, module, result, output_, "", conversion},
                     map_output_, style_, [&](const WriteOptions& options) {
                       return draws ? drawing_.Draw(module, Path(), options)
                                    : Write(module, *target, options);
                     }));
    return kDone;
  }

 private:
  std::string Path() const {
    return output_.path().empty() ? "/dev/null" : OutputPath(output_.path());
  }

  absl::StatusOr<PassResult> Lower(Module& module,
                                   std::optional<Format> target) {
    const Format source = internal::FormatOf(module);
    if (target == Format::kOnnx &&
        (source == Format::kTflite || source == Format::kCircle)) {
      ShowProgress(path_, "lowering");
      map_output_.Watch(module, /*model_is_replaced=*/false);
      return file::AtPath(path_, TflToOnnxPass(lowering_).Run(module));
    }
    if (lowering_.from_signature || lowering_.signature.has_value() ||
        !map_output_.path().empty()) {
      return absl::InvalidArgumentError(
          "--from-signature, --signature and --map-out are only for TFLite or "
          "Circle to ONNX");
    }
    return PassResult();
  }

  absl::StatusOr<WriteResult> Write(const Module& module, Format target,
                                    const WriteOptions& options) {
    ShowProgress(path_, "writing");
    internal::WriteRequest request;
    request.replaces_input =
        FileGuard::IsSameFile(InputPath(path_), OutputPath(output_.path()));
    request.format = target;
    static_cast<WriteOptions&>(request) = options;
    request.op_prefix = op_prefix_;
    request.always_print = true;
    return internal::WriteModelFile(module, Path(), request);
  }

  std::string path_;
  ModelInput input_;
  Destination output_ = Destination("model");
  MapOutput map_output_;
  TflToOnnxOptions lowering_;
  DrawingArguments drawing_;
  std::string to_;
  std::optional<std::string> op_prefix_;
  ReportStyle style_;
};

}  // namespace

std::unique_ptr<Command> MakeConvertCommand() {
  return std::make_unique<ConvertCommand>();
}

}  // namespace namekeep::cli
