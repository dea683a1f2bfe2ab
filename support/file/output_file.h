#ifndef NAMEKEEP_SUPPORT_FILE_OUTPUT_FILE_H_
#define NAMEKEEP_SUPPORT_FILE_OUTPUT_FILE_H_

#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/support/file/descriptor.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/output_target.h"

namespace namekeep::file {

// A file that appears whole or not at all. It is written beside its target and
// moved into place by MoveIntoPlace; without that it leaves nothing behind. A
// file that it replaces hands on its permissions. Errors name the path.
class OutputFile {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFile>> Create(
      OutputTarget target);

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // A failure is kept for Finish to report. Long spans of `origin` are copied
  // by the kernel, and so never count towards this process's memory.
  void Append(std::string_view bytes, const InputFile* origin = nullptr);

  // Writes out the rest, to the disk itself if a file is to be replaced.
  absl::Status Finish();

  // Moves finished files into place, in order: all of them or none, and in turn
  // with other runs. `check` is called once none of those can interfere.
  static absl::Status MoveIntoPlace(std::vector<OutputFile*> files,
                                    absl::FunctionRef<absl::Status()> check);

 private:
  explicit OutputFile(OutputTarget target);

  bool OpenNameless();
  void OpenTemporary();
  void SetPermissions();
  absl::Status Move();
  bool LinkNameless(const std::filesystem::path& path) const;
  void Write(std::string_view bytes);
  void StartFlush();
  void FlushBuffer();

  OutputTarget target_;
  Descriptor descriptor_;
  std::filesystem::path temporary_;  // Empty while the file has no name.
  std::string buffer_;
  int error_ = 0;
  // The last full buffer is written while the next fills. Until that has ended,
  // these and `error_` are the other thread's.
  std::string flushed_;
  std::future<void> flush_;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_OUTPUT_FILE_H_
