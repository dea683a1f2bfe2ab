// A model's own file, and the external files that must go where it goes.

#ifndef NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_
#define NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/external_data.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/output_target.h"

namespace namekeep::file {

struct ModelOrigin {
  static absl::StatusOr<ModelOrigin> Open(const std::string& path,
                                          uint64_t max_bytes = UINT64_MAX);

  // Null for a model that came from memory.
  std::shared_ptr<const InputFile> file;
  std::filesystem::path folder;  // Absolute; empty unless the file lies in one.
  std::vector<std::string_view> external_files;  // The reader fills this in.
  std::shared_ptr<ExternalData> external_data =
      std::make_shared<ExternalData>();
};

using PieceSink = absl::FunctionRef<void(std::string_view)>;

// Writes the pieces that `write` gives, and copies the external files of
// `origin`, which may be null. On failure the old file is left as it was, and
// no new one remains.
absl::StatusOr<WriteResult> WriteModel(
    OutputTarget target, const WriteOptions& options, const ModelOrigin* origin,
    absl::FunctionRef<void(PieceSink)> write);

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_
