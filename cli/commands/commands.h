#ifndef NAMEKEEP_CLI_COMMANDS_COMMANDS_H_
#define NAMEKEEP_CLI_COMMANDS_COMMANDS_H_

#include <memory>

#include "namekeep/cli/command.h"

namespace namekeep::cli {

std::unique_ptr<Command> MakeAnonymizeCommand();
std::unique_ptr<Command> MakeAutonameCommand();
std::unique_ptr<Command> MakeCheckCommand();
std::unique_ptr<Command> MakeConvertCommand();
std::unique_ptr<Command> MakeDiffCommand();
std::unique_ptr<Command> MakeFixCommand();
std::unique_ptr<Command> MakeLegalizeCommand();
std::unique_ptr<Command> MakeListCommand();
std::unique_ptr<Command> MakeOptCommand();
std::unique_ptr<Command> MakeRemapCommand();
std::unique_ptr<Command> MakeRenameCommand();
std::unique_ptr<Command> MakeRestoreCommand();

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_COMMANDS_COMMANDS_H_
