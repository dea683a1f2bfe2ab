#ifndef NAMEKEEP_CLI_DISPATCH_H_
#define NAMEKEEP_CLI_DISPATCH_H_

#include <memory>

#include "absl/types/span.h"
#include "namekeep/cli/command.h"

namespace namekeep::cli {

// Parses the command line and runs the command that it names.
ExitStatus Dispatch(absl::Span<const std::unique_ptr<Command>> commands,
                    int argc, const char* const* argv);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_DISPATCH_H_
