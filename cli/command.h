// What a subcommand is, and how it declares its arguments.

#ifndef NAMEKEEP_CLI_COMMAND_H_
#define NAMEKEEP_CLI_COMMAND_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace namekeep::cli {

enum ExitStatus : uint8_t {
  kDone = 0,
  kFaultsFound = 1,
  kRefused = 2,     // Also unreadable input and bad usage. No file has changed.
  kUnreported = 3,  // The files are written, but not all of the report.
};

// Stands between the commands and CLI11, which is slow to compile. `names` is
// as CLI11 takes it: "-o,--output", or "MODEL" for a required positional.
class Arguments {
 public:
  virtual ~Arguments() = default;

  virtual void Flag(const std::string& names, bool& target,
                    const std::string& help) = 0;
  // A flag that prints `answer` and does nothing else, as --help does.
  virtual void Answer(const std::string& names, const std::string& answer,
                      const std::string& help) = 0;
  virtual void Path(const std::string& names, std::string& target,
                    const std::string& help) = 0;
  virtual void Paths(const std::string& names, std::vector<std::string>& target,
                     const std::string& help) = 0;
  virtual void Choice(const std::string& names, std::string& target,
                      const std::vector<std::string>& choices,
                      const std::string& help) = 0;

  // May be given again and again.
  virtual void Choices(const std::string& names,
                       std::vector<std::string>& target,
                       const std::vector<std::string>& choices,
                       const std::string& help) = 0;

  // Any text at all, shown in the help as `placeholder`.
  virtual void Text(const std::string& names,
                    std::optional<std::string>& target,
                    const std::string& placeholder,
                    const std::string& help) = 0;

  // May be given again and again, each time with a word for each placeholder.
  virtual void Texts(const std::string& names, std::vector<std::string>& target,
                     const std::vector<std::string>& placeholders,
                     const std::string& help) = 0;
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
  virtual void Declare(Arguments& arguments) = 0;
  // An error is printed, and ends the program with kRefused.
  virtual absl::StatusOr<ExitStatus> Run() = 0;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_COMMAND_H_
