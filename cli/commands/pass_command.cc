#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/edit_command.h"

namespace namekeep::cli {
namespace {

constexpr std::pair<std::string_view, std::string_view> kFooters[] = {
    {"fix",
     "A name with no conflict never changes, and the model's inputs and "
     "outputs win\n"
     "every conflict with another value. What no renaming can repair is "
     "a warning.\nIt refuses to guess which of two definitions a read "
     "means.\n\n"
     "Example:\n  namekeep fix model.onnx -o fixed.onnx"},
    {"rename",
     "All rules look at the old names and apply at once, so swaps work. A "
     "rule that\n"
     "matches nothing, or a new collision, refuses the whole request.\n\n"
     "Examples:\n"
     "  namekeep rename model.onnx --set input.1=image --set-output "
     "0=logits -o out.onnx\n"
     "  namekeep rename model.onnx --regex '^/model/(.*)' 'net/\\1' "
     "--in-place\n"
     "  namekeep rename model.onnx --kind dim --set unk__6=batch -o "
     "out.onnx\n"
     "  namekeep rename model.tflite --from-signature -o out.tflite\n"
     "  namekeep rename out.onnx --map names.json --reverse -o model.onnx"},
    {"legalize",
     "Legal names keep their spelling, and different names stay different.\n"
     "`namekeep check --profile P` lists the illegal ones, and changes "
     "nothing.\n\n"
     "Example:\n  namekeep legalize model.onnx --profile c -o out.onnx "
     "--map-out names.json"},
    {"autoname",
     "Names such as 17, val_12 and onnx::MatMul_636 change. All others "
     "stay, and so\n"
     "do the model's inputs and outputs.\n\n"
     "Example:\n  namekeep autoname model.onnx -o readable.onnx"},
    {"anonymize",
     "Removes other telling text too, and lists what the model needs to "
     "keep. Keep the\n"
     "map: it is the only way back, with `namekeep rename --map FILE "
     "--reverse`.\n\n"
     "Example:\n  namekeep anonymize model.onnx -o public.onnx "
     "--map-out secret.json"},
    {"restore",
     "A name comes back only on evidence; what is ambiguous or "
     "unmatched is listed.\n\n"
     "Example:\n  namekeep restore optimised.onnx --from model.onnx -o "
     "named.onnx"},
    {"interface",
     "A name is a tensor's own, or what a TFLite signature calls it. "
     "Signatures and\n"
     "metadata stay right.\n\n"
     "Examples:\n"
     "  namekeep interface model.tflite --order-outputs boxes --order-outputs "
     "scores -o out.tflite\n"
     "  namekeep interface model.onnx --axis image 0 batch --propagate -o "
     "out.onnx\n"
     "  namekeep interface model.onnx --expose-matching 'Relu' -o out.onnx"},
    {"cut",
     "Keeps what the outputs need, and stops at the inputs. The model's own "
     "inputs\n"
     "stay where they are still needed, and unused weights go.\n\n"
     "Example:\n  namekeep cut model.onnx --input stem --output features -o "
     "part.onnx"},
};

class PassCommand : public EditCommand {
 public:
  explicit PassCommand(std::string_view name)
      : name_(name), request_(*PassRequest::For(name)) {
    is_for_names_ = name != "interface" && name != "cut";
  }

  CommandHelp Help() const override {
    CommandHelp help = {name_, std::string(request_.summary), ""};
    for (const auto& [name, footer] : kFooters) {
      if (name == name_) help.footer = footer;
    }
    return help;
  }

 private:
  Options OwnOptions() override { return request_.options; }
  const PassRequest* PassForSeveral() const override {
    return name_ == "fix" || request_.before_all ? &request_ : nullptr;
  }
  absl::Status Prepare() override { return request_.check(); }
  absl::StatusOr<PassReport> Edit(Model& model,
                                  const ReportOptions& options) override {
    return model.Run(request_, options);
  }

  std::string name_;
  PassRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakePassCommand(std::string_view name) {
  return std::make_unique<PassCommand>(name);
}

}  // namespace namekeep::cli
