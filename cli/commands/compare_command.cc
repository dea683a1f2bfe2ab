#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/commands/commands.h"

namespace namekeep::cli {
namespace {

// The Python package's program runs the real one, and never comes here.
class CompareCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"compare",
            "Run two models, and find the first tensor at which they part",
            kHowToGetIt};
  }

  Options Declare() override { return {}; }

  absl::StatusOr<ExitStatus> Run() override {
    return absl::UnimplementedError(kHowToGetIt);
  }

 private:
  static constexpr const char* kHowToGetIt =
      "`compare` runs models in onnxruntime and LiteRT, so it comes with the "
      "Python package: pip install 'namekeep[compare]'";
};

}  // namespace

std::unique_ptr<Command> MakeCompareCommand() {
  return std::make_unique<CompareCommand>();
}

}  // namespace namekeep::cli
