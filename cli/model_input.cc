#include "namekeep/cli/model_input.h"

#include "namekeep/cli/console.h"
#include "namekeep/cli/destination.h"
#include "namekeep/converters/model_file.h"

namespace namekeep::cli {

void ModelInput::Declare(Arguments& arguments) {
  arguments.Choice("--format", format_, internal::FormatNames(),
                   "Read the model as this format, whatever it looks like");
}

absl::StatusOr<Module> ModelInput::Read(const std::string& path) const {
  ShowProgress(path, "reading");
  return internal::ReadModelFile(InputPath(path), format_);
}

}  // namespace namekeep::cli
