#include "namekeep/cli/arguments/init_net_arguments.h"

#include "namekeep/support/file/output_target.h"
#include "namekeep/support/file/path_error.h"

namespace namekeep::cli {

void InitNetArguments::Declare(Arguments& arguments) {
  arguments.Path(
      "--init-net", input_,
      "For a NetDef: the net that fills its weights, to be renamed with it");
  arguments.Path("--init-net-out", output_,
                 "Write that net here; --in-place replaces it");
}

absl::Status InitNetArguments::Prepare(const std::string& model_path,
                                       const Destination& output,
                                       const std::string& map_path) {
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
  for (const std::string& other : {model_path, output.path(), map_path}) {
    for (const std::string& own : {input_, output_}) {
      if (IsSameFile(own, other)) {
        return file::AtPath(own, absl::InvalidArgumentError(
                                     "the init net needs a file of its own"));
      }
    }
  }
  return output_.empty() ? absl::OkStatus()
                         : file::FindOutputTarget(output_).status();
}

}  // namespace namekeep::cli
