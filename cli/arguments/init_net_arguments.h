#ifndef NAMEKEEP_CLI_ARGUMENTS_INIT_NET_ARGUMENTS_H_
#define NAMEKEEP_CLI_ARGUMENTS_INIT_NET_ARGUMENTS_H_

#include <string>

#include "absl/status/status.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/command.h"

namespace namekeep::cli {

// --init-net and --init-net-out.
class InitNetArguments {
 public:
  void Declare(Arguments& arguments);

  // Call it before any work, once `output` is prepared. It refuses a missing
  // output.
  absl::Status Prepare(const Destination& output);

  // Each is empty if there is none.
  const std::string& input() const { return input_; }
  const std::string& output() const { return output_; }

 private:
  std::string input_;
  std::string output_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_INIT_NET_ARGUMENTS_H_
