#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/edit_command.h"
#include "namekeep/converters/formats.h"

namespace namekeep::cli {
namespace {

class ConvertCommand : public EditCommand {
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

 private:
  Options OwnOptions() override {
    Options options = {WithChoices(
        TextOption("to", "", to_,
                   "Write this format, whatever the output is called"),
        FormatNames(/*drawings=*/true))};
    Append(options, OptionsOf(conversion_));
    return options;
  }

  absl::Status Prepare() override { return absl::OkStatus(); }

  absl::StatusOr<PassReport> Edit(Model& model,
                                  const ReportOptions& options) override {
    const Format* target =
        to_.empty() ? FormatOfExtension(output_.path) : FormatNamed(to_);
    if (target == nullptr) {
      return absl::InvalidArgumentError(
          "say which format to write, with --to FORMAT or an output that ends "
          "in .onnx, .ir, .pb, .pbtxt or .dot");
    }
    saving_.converts = true;
    summary_.push_back(model.format().title + " to " + target->title);
    return model.Convert(target->name, conversion_, options);
  }

  std::string to_;
  ConvertOptions conversion_;
};

}  // namespace

std::unique_ptr<Command> MakeConvertCommand() {
  return std::make_unique<ConvertCommand>();
}

}  // namespace namekeep::cli
