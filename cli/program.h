#ifndef NAMEKEEP_CLI_PROGRAM_H_
#define NAMEKEEP_CLI_PROGRAM_H_

namespace namekeep::cli {

inline constexpr const char* kVersion = "0.3.0";

// The whole program. It takes over the process's signals and streams.
int Main(int argc, const char* const* argv);

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_PROGRAM_H_
