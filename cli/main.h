// The program, for one of your own that has more passes or formats.

#ifndef NAMEKEEP_CLI_MAIN_H_
#define NAMEKEEP_CLI_MAIN_H_

#include "absl/status/status.h"

namespace namekeep {

inline constexpr const char* kVersion = "0.3.0";

// All of `namekeep`. It takes over the process's signals and streams. If
// `setup` is an error, such as that of AddPass, it prints that and fails.
int Main(int argc, const char* const* argv,
         const absl::Status& setup = absl::OkStatus());

// As `namekeep opt`, with the arguments that follow `opt`.
int OptMain(int argc, const char* const* argv,
            const absl::Status& setup = absl::OkStatus());

}  // namespace namekeep

#endif  // NAMEKEEP_CLI_MAIN_H_
