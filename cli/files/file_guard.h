#ifndef NAMEKEEP_CLI_FILES_FILE_GUARD_H_
#define NAMEKEEP_CLI_FILES_FILE_GUARD_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/ir/module.h"

namespace namekeep::cli {

// Knows every file that the command reads or writes, and keeps the one from
// landing on the other. `what` is a phrase for messages, such as "the model".
class FileGuard {
 public:
  // That of this process.
  static FileGuard& Get();

  // Call it before the file is opened.
  void WillRead(const std::string& path, std::string_view what);
  void WillReadDataOf(const Module& module, const std::string& model_path,
                      std::string_view what);

  // Each refuses a file that has been read or will be written. An output may
  // land only on the input that it `replaces`, and only if that is nothing
  // else.
  absl::Status WillWrite(const std::string& path, std::string_view what,
                         std::string_view replaces = "");
  // For the external data that goes along with a model written to `path`.
  void WillCopyDataOf(const Module& module, const std::string& path);

  // Fails if another program has changed an input meanwhile.
  absl::Status CheckInputsUnchanged() const;

  // Whether the two paths lead to one file, which need not exist.
  static bool IsSameFile(const std::string& a, const std::string& b);

 private:
  struct Input {
    std::string path;
    std::string state;
  };

  std::vector<Input> inputs_;
  std::multimap<std::string, std::string>
      claims_;  // From a file's identity to `what`.
};

}  // namespace namekeep::cli

#endif  // NAMEKEEP_CLI_FILES_FILE_GUARD_H_
