#include "absl/status/statusor.h"
#include "namekeep/cli/arguments/name_arguments.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/pass_command.h"
#include "namekeep/ir/module.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/pass.h"

namespace namekeep::cli {
namespace {

class AnonymizeCommand : public PassCommand {
 public:
  CommandHelp Help() const override {
    return {"anonymize", "Replace every name with an opaque one",
            "Removes other telling text too, and lists what the model needs to "
            "keep. Keep the\n"
            "map: it is the only way back, with `namekeep rename --map FILE "
            "--reverse`.\n\n"
            "Example:\n  namekeep anonymize model.onnx -o public.onnx "
            "--map-out secret.json"};
  }

 private:
  void DeclareOptions(Arguments& arguments) override {
    arguments.Flag("--strip-docs,!--keep-docs", options_.strip_docs,
                   "Remove doc strings, comments and the metadata of nodes "
                   "(the default), or keep them");
    arguments.Flag("--strip-metadata,!--keep-metadata", options_.strip_metadata,
                   "Remove metadata, the producer and associated files (the "
                   "default), or keep them");
    DeclareKeepInterface(arguments, options_.keep_interface);
  }

  absl::StatusOr<PassResult> RunPass(Module& module) override {
    options_.max_diagnostics_per_code = max_diagnostics_per_code();
    return AnonymizePass(options_).Run(module);
  }

  AnonymizeOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeAnonymizeCommand() {
  return std::make_unique<AnonymizeCommand>();
}

}  // namespace namekeep::cli
