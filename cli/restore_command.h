#ifndef NAMEKEEP_CLI_RESTORE_COMMAND_H_
#define NAMEKEEP_CLI_RESTORE_COMMAND_H_

#include <memory>

#include "namekeep/cli/command.h"

namespace namekeep::cli {

std::unique_ptr<Command> MakeRestoreCommand();

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_RESTORE_COMMAND_H_
