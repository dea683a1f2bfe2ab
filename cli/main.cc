#include <array>

#include "absl/status/status.h"
#include "namekeep/cli/command.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/dispatch.h"
#include "namekeep/cli/process.h"
#include "namekeep/cli/reports/console.h"

int main(int argc, char** argv) {
  namespace cli = namekeep::cli;
  cli::FillClosedStreams();
  cli::ReturnToUsersFolder();
  cli::ExplainFatalConditions();

  const std::array commands = {cli::MakeCheckCommand(),
                               cli::MakeListCommand(),
                               cli::MakePassCommand("fix"),
                               cli::MakePassCommand("rename"),
                               cli::MakePassCommand("legalize"),
                               cli::MakePassCommand("autoname"),
                               cli::MakePassCommand("anonymize"),
                               cli::MakeRemapCommand(),
                               cli::MakeConvertCommand(),
                               cli::MakeOptCommand(),
                               cli::MakeDiffCommand(),
                               cli::MakePassCommand("restore")};
  const cli::ExitStatus status = cli::Dispatch(commands, argc, argv);
  if (const absl::Status flushed = cli::FlushResults(); !flushed.ok()) {
    cli::PrintError(flushed.message());
    return cli::FailureStatus();
  }
  return status;
}
