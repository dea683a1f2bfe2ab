// How the program behaves as a process.

#ifndef NAMEKEEP_CLI_PROCESS_H_
#define NAMEKEEP_CLI_PROCESS_H_

#include "namekeep/cli/command.h"

namespace namekeep::cli {

// `bazel run` starts a program in its runfiles. This goes back to the folder in
// which the user typed the command, so that relative paths mean what they say.
void ReturnToUsersFolder();

// Turns what would kill the process unexplained into a message and kRefused: a
// limit on file size, no memory left, a model cut short while it is mapped.
void ExplainFatalConditions();

// Several models are all open at once, and so are their new files.
void AllowManyOpenFiles();

// From here on, a failure ends the program with kUnreported, not kRefused.
void NoteFilesWritten();
ExitStatus FailureStatus();

// A closed standard stream would lend its number to the next file opened. This
// fills it with one that cannot be used.
void FillClosedStreams();

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_PROCESS_H_
