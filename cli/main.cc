#include <array>

#include "absl/status/status.h"
#include "namekeep/cli/anonymize_command.h"
#include "namekeep/cli/autoname_command.h"
#include "namekeep/cli/check_command.h"
#include "namekeep/cli/command.h"
#include "namekeep/cli/console.h"
#include "namekeep/cli/convert_command.h"
#include "namekeep/cli/diff_command.h"
#include "namekeep/cli/dispatch.h"
#include "namekeep/cli/fix_command.h"
#include "namekeep/cli/legalize_command.h"
#include "namekeep/cli/list_command.h"
#include "namekeep/cli/opt_command.h"
#include "namekeep/cli/process.h"
#include "namekeep/cli/remap_command.h"
#include "namekeep/cli/rename_command.h"
#include "namekeep/cli/restore_command.h"

int main(int argc, char** argv) {
  namespace cli = namekeep::cli;
  cli::ReturnToUsersFolder();
  cli::ExplainFatalConditions();

  const std::array commands = {
      cli::MakeCheckCommand(),     cli::MakeListCommand(),
      cli::MakeFixCommand(),       cli::MakeRenameCommand(),
      cli::MakeLegalizeCommand(),  cli::MakeAutonameCommand(),
      cli::MakeAnonymizeCommand(), cli::MakeRemapCommand(),
      cli::MakeConvertCommand(),   cli::MakeOptCommand(),
      cli::MakeDiffCommand(),      cli::MakeRestoreCommand()};
  const cli::ExitStatus status = cli::Dispatch(commands, argc, argv);
  if (const absl::Status flushed = cli::FlushResults(); !flushed.ok()) {
    cli::PrintError(flushed.message());
    return cli::kRefused;
  }
  return status;
}
