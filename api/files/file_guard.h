#ifndef NAMEKEEP_API_FILES_FILE_GUARD_H_
#define NAMEKEEP_API_FILES_FILE_GUARD_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/ir/module.h"
#include "namekeep/support/file/access.h"

namespace namekeep::internal {

inline constexpr std::string_view kTheModel = "the model";
inline constexpr std::string_view kTheModelsData = "the model's external data";
inline constexpr std::string_view kTheReference = "the reference";
inline constexpr std::string_view kTheInitNet = "the init net";
inline constexpr std::string_view kTheReadMap = "the map that is being read";

// Each turns "-" into the standard stream's path.
inline std::string InputPath(const std::string& path) {
  return path == "-" ? "/dev/stdin" : path;
}
inline std::string OutputPath(const std::string& path) {
  return path == "-" ? "/dev/stdout" : path;
}

// It changes with the file. Empty unless that is a regular one.
std::string StateOf(const std::string& path);

// Knows every file that was read or is to be written, and keeps the one from
// landing on the other. `what` is a phrase for messages, such as "the model".
class FileGuard {
 public:
  // With `copies`, files are to be read into memory, and may then change unless
  // they are to be replaced.
  explicit FileGuard(bool copies = false) : copies_(copies) {}
  bool copies() const { return copies_; }

  // Call it before the file is opened.
  void WillRead(const std::string& path, std::string_view what);
  void WillReadDataOf(const Module& module, const std::string& model_path,
                      std::string_view what);
  void AddInputsOf(const FileGuard& other, std::string_view what);

  // All that `other` has read, as it is.
  void Merge(const FileGuard& other);

  // Refuses a file that has been read or will be written. An output may land
  // only on the input that it `replaces`, and only if that is nothing else.
  absl::Status WillWrite(const std::string& path, std::string_view what,
                         std::string_view replaces = "");
  // For the external data that goes along with a model written to `path`.
  void WillCopyDataOf(const Module& module, const std::string& path);
  // Whether `path` leads to a file that was read as `what`.
  bool WasRead(const std::string& path, std::string_view what) const;

  // Fails if another program has changed an input meanwhile.
  absl::Status CheckInputsUnchanged() const;
  // Takes the inputs as they now are, where `writer` may have replaced them.
  // Its own, from `first` on, must be the same.
  void Refresh(const FileGuard& writer, size_t first = 0);

  // What all that was read allows. A map counts only once it is given here.
  const file::Access& access() const { return access_; }
  void LimitAccessTo(const std::string& path);

  size_t input_count() const { return inputs_.size(); }

 private:
  struct Input {
    std::string shown_path;
    std::string path;  // Fixed.
    std::string what;
    std::string state;
    bool may_change = false;
  };
  void Add(Input input);

  bool copies_;
  file::Access access_;
  std::vector<Input> inputs_;
  std::multimap<std::string, std::string> claims_;  // By identity: `what`.
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_FILES_FILE_GUARD_H_
