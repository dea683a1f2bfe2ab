#ifndef NAMEKEEP_CONVERTERS_FILE_EXTERNAL_DATA_H_
#define NAMEKEEP_CONVERTERS_FILE_EXTERNAL_DATA_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/file/external_files.h"
#include "namekeep/converters/file/sharing_limit.h"
#include "namekeep/support/file/input_file.h"

namespace namekeep::file {

struct ExternalRange {
  std::string_view location;
  uint64_t offset = 0;
  std::optional<uint64_t> length;  // Absent for the rest of the file.
  uint64_t least_length = 0;       // What the tensor's type needs.
};

// Reads weights from a model's external files, and keeps those mapped, so that
// the same range has the same address and takes no memory. Safe across threads.
class ExternalData {
 public:
  // `folder` is always the same. The result points into `storage`, or else
  // lasts as long as this does. Errors are as for Source::ReadExternalFile.
  absl::StatusOr<std::string_view> Read(const ModelFolder& folder,
                                        const ExternalRange& range,
                                        std::string& storage);

 private:
  struct Mapped {
    std::shared_ptr<const InputFile> file;
    SharingLimit limit;
  };

  std::mutex mutex_;
  std::map<std::string, Mapped> by_path_;
  size_t bytes_since_release_ = 0;
  // By location, since following one takes several system calls.
  std::map<std::string, std::string, std::less<>> paths_;
};

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_EXTERNAL_DATA_H_
