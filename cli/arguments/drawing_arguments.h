#ifndef NAMEKEEP_CLI_ARGUMENTS_DRAWING_ARGUMENTS_H_
#define NAMEKEEP_CLI_ARGUMENTS_DRAWING_ARGUMENTS_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/command.h"
#include "namekeep/converters/dot/dot.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/ir/module.h"

namespace namekeep::cli {

// --around and --depth.
class DrawingArguments {
 public:
  void Declare(Arguments& arguments);

  // Refuses them unless the command `draws`.
  absl::Status Check(bool draws);

  // With the holders of faulty names highlighted.
  absl::StatusOr<WriteResult> Draw(const Module& module,
                                   const std::string& path,
                                   const WriteOptions& writing);

 private:
  std::optional<std::string> around_;
  std::optional<std::string> depth_;
  DotOptions options_;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_ARGUMENTS_DRAWING_ARGUMENTS_H_
