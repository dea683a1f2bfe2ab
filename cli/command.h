// What a subcommand is.

#ifndef NAMEKEEP_CLI_COMMAND_H_
#define NAMEKEEP_CLI_COMMAND_H_

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "namekeep/api/options.h"

namespace namekeep::cli {

enum ExitStatus : uint8_t {
  kDone = 0,
  kFaultsFound = 1,
  kRefused = 2,     // Also unreadable input and bad usage. No file has changed.
  kUnreported = 3,  // The files are written, but not all of the report.
};

struct CommandHelp {
  std::string name;
  std::string summary;
  std::string footer;  // With an example.
};

class Command {
 public:
  virtual ~Command() = default;

  virtual CommandHelp Help() const = 0;
  // An option whose key is in capitals is a required positional argument.
  virtual Options Declare() = 0;
  // An error is printed, and ends the program with kRefused.
  virtual absl::StatusOr<ExitStatus> Run() = 0;
};

// How the option is typed; for a positional argument, its key alone.
inline std::vector<std::string> FlagsOf(const Option& option) {
  if (absl::ascii_isupper(option.key.front())) return {option.key};
  if (option.key == "jobs") return {"-j", "--jobs"};
  const bool is_destination = (option.key == "output" || option.key == "out") &&
                              option.placeholders.front() == "FILE";
  if (is_destination) return {"-o", "--" + option.key};
  return {"--" + option.key};
}

// Adds those of `more` that have one of the `keys`; with none, all.
inline void Append(Options& options, const Options& more,
                   std::initializer_list<std::string_view> keys = {}) {
  for (const Option& option : more) {
    if (keys.size() == 0 ||
        std::count(keys.begin(), keys.end(), option.key) > 0) {
      options.push_back(option);
    }
  }
}

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_COMMAND_H_
