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
            "Warns of other text that may give the names away. Keep the map: "
            "it is the only\n"
            "way back, with `namekeep rename --map FILE --reverse`.\n\n"
            "Example:\n  namekeep anonymize model.onnx --strip-docs -o "
            "public.onnx --map-out secret.json"};
  }

 private:
  void DeclareOptions(Arguments& arguments) override {
    arguments.Flag("--strip-docs", options_.strip_docs,
                   "Remove doc strings and the metadata of nodes, for good");
    arguments.Flag(
        "--strip-metadata", options_.strip_metadata,
        "Remove all metadata, for good, though a program may rely on it");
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
