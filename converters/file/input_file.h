#ifndef NAMEKEEP_CONVERTERS_FILE_INPUT_FILE_H_
#define NAMEKEEP_CONVERTERS_FILE_INPUT_FILE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/file/descriptor.h"

namespace namekeep::file {

// A file's contents, mapped where possible and read otherwise, as from a pipe.
// The file may be replaced or removed meanwhile, but not changed in place.
class InputFile {
 public:
  // Errors name the path. More than `max_bytes` is ResourceExhausted.
  static absl::StatusOr<std::unique_ptr<InputFile>> Open(
      const std::string& path, uint64_t max_bytes = UINT64_MAX);

  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  std::string_view bytes() const { return bytes_; }

  // For those who keep many files. The bytes stay.
  void CloseDescriptor() { descriptor_ = Descriptor(); }

  // The file that bytes() maps, or -1 if they were read or it is closed.
  int mapped_descriptor() const {
    return mapping_ != nullptr ? descriptor_.get() : -1;
  }

 private:
  InputFile() = default;

  Descriptor descriptor_;
  void* mapping_ = nullptr;
  std::string contents_;
  std::string_view bytes_;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_INPUT_FILE_H_
