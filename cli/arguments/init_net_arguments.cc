#include "namekeep/cli/arguments/init_net_arguments.h"

#include "namekeep/support/file/output_target.h"

namespace namekeep::cli {

void InitNetArguments::Declare(Arguments& arguments) {
  arguments.Path(
      "--init-net", input_,
      "For a NetDef: the net that fills its weights, to be renamed with it");
  arguments.Path("--init-net-out", output_,
                 "Write that net here; --in-place replaces it");
}

absl::Status InitNetArguments::Prepare(const Destination& output) {
  if (input_.empty()) {
    return output_.empty() ? absl::OkStatus()
                           : absl::InvalidArgumentError(
                                 "--init-net-out needs --init-net FILE");
  }
  if (output_.empty() && output.in_place()) output_ = input_;
  if (output_.empty() && !output.dry_run()) {
    return absl::InvalidArgumentError(
        "say where the init net goes, with --init-net-out FILE");
  }
  return output_.empty() ? absl::OkStatus()
                         : file::FindOutputTarget(output_).status();
}

}  // namespace namekeep::cli
