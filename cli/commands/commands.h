#ifndef NAMEKEEP_CLI_COMMANDS_COMMANDS_H_
#define NAMEKEEP_CLI_COMMANDS_COMMANDS_H_

#include <memory>
#include <string_view>
#include <vector>

#include "namekeep/cli/command.h"

namespace namekeep::cli {

// `name` is a pass's, or "fix".
std::unique_ptr<Command> MakePassCommand(std::string_view name);
std::unique_ptr<Command> MakeCheckCommand();
std::unique_ptr<Command> MakeCompareCommand();
std::unique_ptr<Command> MakeCompletionCommand(
    std::vector<std::unique_ptr<Command>> (*make_others)());
std::unique_ptr<Command> MakeConvertCommand();
std::unique_ptr<Command> MakeDiffCommand();
std::unique_ptr<Command> MakeListCommand();
std::unique_ptr<Command> MakeOptCommand();
std::unique_ptr<Command> MakeRemapCommand();

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_COMMANDS_COMMANDS_H_
