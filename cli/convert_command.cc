#include "namekeep/cli/convert_command.h"

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/cli/console.h"
#include "namekeep/cli/destination.h"
#include "namekeep/cli/json_output.h"
#include "namekeep/cli/model_input.h"
#include "namekeep/cli/rename_report.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/read_model.h"
#include "namekeep/converters/write_model.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/status_macros.h"

namespace namekeep::cli {
namespace {

class ConvertCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"convert", "Write a model in the format of the output's extension",
            "Any format becomes IR text (.ir), and that and NetDef (.pb, "
            ".pbtxt) become one\n"
            "another. A warning tells of whatever the target cannot hold.\n\n"
            "Examples:\n  namekeep convert predict_net.pb -o "
            "predict_net.pbtxt\n  namekeep convert model.onnx --to ir -o -"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Path("MODEL", path_, "The model to read");
    output_.Declare(arguments);
    arguments.Choice("--to", to_, internal::FormatNames(),
                     "Write this format, whatever the output is called");
    arguments.Text("--op-prefix", op_prefix_, "P",
                   "What a NetDef's operator types gain in IR text, and lose "
                   "on the way back; the default is caffe2::");
    arguments.Flag("--json", json_,
                   "Print the outcome and the warnings as JSON");
    input_.Declare(arguments);
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_RETURN_IF_ERROR(output_.Prepare(path_));
    internal::WriteRequest request;
    request.format = to_.empty() ? internal::FormatOfExtension(output_.path())
                                 : internal::FormatNamed(to_);
    if (!request.format.has_value()) {
      return absl::InvalidArgumentError(
          "say which format to write, with --to FORMAT or an output that ends "
          "in .ir, .pb or .pbtxt");
    }
    request.dry_run = output_.dry_run();
    request.op_prefix = op_prefix_;
    request.always_print = true;
    internal::ReadRequest reading;
    reading.op_prefix = op_prefix_;
    NK_ASSIGN_OR_RETURN(const Module module, input_.Read(path_, reading));
    ShowProgress(path_, "writing");
    NK_ASSIGN_OR_RETURN(
        const WriteResult written,
        internal::WriteModelFile(
            module,
            output_.path().empty() ? "/dev/null" : OutputPath(output_.path()),
            request));

    PrintWarnings(path_, written.warnings, /*all=*/true);
    const std::string_view from =
        internal::FormatTitle(internal::FormatOf(module));
    if (!json_) {
      PrintSummary(
          path_,
          absl::StrCat(from, " to ", internal::FormatTitle(*request.format),
                       "; ", output_.Describe(/*changed=*/true)));
      return kDone;
    }
    JsonOutput json;
    AddOutcome(path_, output_, /*changed=*/true, json);
    json.BeginArray("diagnostics");
    for (const Diagnostic& warning : written.warnings) json.Add(warning);
    return kDone;
  }

 private:
  std::string path_;
  ModelInput input_;
  Destination output_ = Destination("model");
  std::string to_;
  std::optional<std::string> op_prefix_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeConvertCommand() {
  return std::make_unique<ConvertCommand>();
}

}  // namespace namekeep::cli
