// The arguments that commands share, for the model they read and write.

#ifndef NAMEKEEP_CLI_MODEL_ARGUMENTS_H_
#define NAMEKEEP_CLI_MODEL_ARGUMENTS_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/cli/command.h"
#include "namekeep/converters/model_file.h"
#include "namekeep/ir/module.h"

namespace namekeep::cli {

// --format. The path "-" is standard input.
class ModelInput {
 public:
  void Declare(Arguments& arguments);
  absl::StatusOr<Module> Read(const std::string& path) const;

 private:
  std::string format_;
};

// -o, --in-place and --dry-run. The path "-" is standard output.
class ModelOutput {
 public:
  struct Outcome {
    std::string path;  // Empty for a dry run with no output named.
    bool written = false;
    WriteResult result;
  };

  void Declare(Arguments& arguments);

  // Call it before any work: it refuses a missing or unwritable output.
  absl::Status Prepare(const std::string& input_path);

  // An unchanged model is not written over itself.
  absl::StatusOr<Outcome> Write(const Module& module, bool changed) const;

  bool dry_run() const { return dry_run_; }

 private:
  std::string path_;
  bool in_place_ = false;
  bool dry_run_ = false;
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_MODEL_ARGUMENTS_H_
