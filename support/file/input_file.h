#ifndef NAMEKEEP_SUPPORT_FILE_INPUT_FILE_H_
#define NAMEKEEP_SUPPORT_FILE_INPUT_FILE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/support/file/access.h"
#include "namekeep/support/file/descriptor.h"

namespace namekeep::file {

// A file's contents, mapped where possible and read otherwise, as from a pipe.
// A mapped file may be replaced or removed meanwhile, but not changed in place.
class InputFile {
 public:
  struct Limits {
    uint64_t bytes = UINT64_MAX;
    uint64_t streamed_bytes = INT32_MAX;  // Where they must be held in memory.
    // Sees the start of a long stream. It returns what is wrong, or nothing.
    std::string_view (*objection)(std::string_view start) = nullptr;
    bool may_map = true;
  };

  // Errors name the path. Passing a limit is ResourceExhausted.
  static absl::StatusOr<std::unique_ptr<InputFile>> Open(
      const std::string& path, const Limits& limits);
  static absl::StatusOr<std::unique_ptr<InputFile>> Open(
      const std::string& path) {
    return Open(path, Limits());
  }

  // For bytes that are in memory already.
  static std::unique_ptr<InputFile> Holding(std::string bytes);

  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  std::string_view bytes() const { return bytes_; }
  // As FixedPath gave it when the file was opened. Empty for bytes in memory.
  const std::string& path() const { return path_; }
  const Access& access() const { return access_; }

  // A hint that `part` of bytes() is bulk data, which nobody may ever read. The
  // kernel maps up to 2 MiB around each byte that is read, so the names between
  // weights would otherwise make all of them resident. No byte changes.
  void SetAside(std::string_view part) const;

  // Takes the pages of a mapping out of this process's memory. They come back
  // from the system's cache if they are read again.
  void Release() const;

  // Says that a sweep has passed that many more bytes. It releases the mapping
  // a few times a sweep, so that only a part is resident at once.
  void NoteProgress(size_t bytes) const;

  // For those who keep many files. The bytes stay.
  void CloseDescriptor() { descriptor_ = Descriptor(); }

  // The file that bytes() maps, or -1 if they were read or it is closed.
  int mapped_descriptor() const {
    return mapping_ != nullptr ? descriptor_.get() : -1;
  }

 private:
  InputFile() = default;

  absl::Status Read(const std::string& path, const Limits& limits,
                    size_t known_size);

  std::string path_;
  Access access_;
  Descriptor descriptor_;
  void* mapping_ = nullptr;
  mutable std::atomic<int> parts_aside_ = 0;
  mutable std::atomic<size_t> passed_bytes_ = 0;
  char* contents_ = nullptr;  // From realloc, which grows it without a copy.
  std::string held_;
  std::string_view bytes_;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_SUPPORT_FILE_INPUT_FILE_H_
