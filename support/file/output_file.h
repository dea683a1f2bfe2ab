#ifndef NAMEKEEP_SUPPORT_FILE_OUTPUT_FILE_H_
#define NAMEKEEP_SUPPORT_FILE_OUTPUT_FILE_H_

#include <filesystem>
#include <future>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/support/file/descriptor.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/output_target.h"

namespace namekeep::file {

// A file that appears whole or not at all. It is written beside its target and
// moved into place by Commit; without that it leaves nothing behind. A file
// that it replaces hands on its permissions. Errors name the path.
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

  // Requires that Finish succeeded.
  absl::Status Commit();

  // For a file that the next one needs. As Commit, and on to the disk itself;
  // but unless Keep follows, the destructor brings back what was there.
  absl::Status CommitForNow();
  void Keep() { takes_back_ = false; }

 private:
  explicit OutputFile(OutputTarget target);

  bool OpenNameless();
  bool TakeTemporaryName(bool link_nameless);
  bool LinkNameless(const std::filesystem::path& path) const;
  void Write(std::string_view bytes);
  void StartFlush();
  void FlushBuffer();

  OutputTarget target_;
  Descriptor descriptor_;
  std::filesystem::path temporary_;  // Empty while the file has no name.
  std::string buffer_;
  int error_ = 0;
  bool takes_back_ = false;
  std::filesystem::path former_;  // A second name of the replaced file.
  // The last full buffer is written while the next fills. Until that has ended,
  // these and `error_` are the other thread's.
  std::string flushed_;
  std::future<void> flush_;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_OUTPUT_FILE_H_
