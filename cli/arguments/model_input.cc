#include "namekeep/cli/arguments/model_input.h"

#include <utility>

#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/files/file_guard.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/converters/formats.h"
#include "namekeep/converters/read_model.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {

void ModelInput::Declare(Arguments& arguments) {
  arguments.Choice("--format", format_, internal::FormatNames(),
                   "Read the model as this format, whatever it looks like");
}

absl::StatusOr<Module> ModelInput::Read(const std::string& path,
                                        std::string_view what,
                                        internal::ReadRequest request) const {
  ShowProgress(path, "reading");
  FileGuard& guard = FileGuard::Get();
  guard.WillRead(InputPath(path), what);
  if (!request.init_net.empty()) guard.WillRead(request.init_net, kTheInitNet);
  NK_ASSIGN_OR_RETURN(Module module, ReadSilently(path, std::move(request)));
  if (path != "-") guard.WillReadDataOf(module, path, what);
  return module;
}

absl::StatusOr<Module> ModelInput::ReadSilently(
    const std::string& path, internal::ReadRequest request) const {
  request.format = internal::FormatNamed(format_);
  return internal::ReadModelFile(InputPath(path), request);
}

}  // namespace namekeep::cli
