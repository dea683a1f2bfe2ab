// A model's own file, and the external files that must go where it goes.

#ifndef NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_
#define NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/file/external_data.h"
#include "namekeep/converters/file/external_files.h"
#include "namekeep/converters/file/write_options.h"
#include "namekeep/ir/core/source.h"
#include "namekeep/ir/core/text_edits.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/output_target.h"

namespace namekeep::file {

struct ModelOrigin {
  static absl::StatusOr<ModelOrigin> Open(const std::string& path,
                                          uint64_t max_bytes = UINT64_MAX);

  // Null for a model that came from memory.
  std::shared_ptr<const InputFile> file;
  ModelFolder folder;
  std::vector<std::string_view> external_files;  // The reader fills this in.
  // Those among them that hold no tensors, such as a compiled graph.
  std::vector<std::string_view> whole_files;
  std::shared_ptr<ExternalData> external_data =
      std::make_shared<ExternalData>();
};

// The source of a format that has external data.
struct SourceWithData : internal::Source {
  absl::Span<const std::string_view> external_files() const override {
    return origin.external_files;
  }
  absl::StatusOr<std::string_view> ReadExternalFile(
      std::string_view location, std::string& storage) const override {
    return origin.external_data->Read(origin.folder,
                                      {location, 0, std::nullopt}, storage);
  }
  // For ForEachDetail: the whole files count as the main graph's.
  void VisitWholeFiles(Holder holder,
                       absl::FunctionRef<void(std::string_view)> visit) const;

  ModelOrigin origin;
};

using PieceSink = absl::FunctionRef<void(std::string_view)>;

// Writes the pieces that `write` gives, and copies the external files of
// `origin`, which may be null. On failure the old file is left as it was, and
// no new one remains.
absl::StatusOr<WriteResult> WriteModel(
    OutputTarget target, const WriteOptions& options, const ModelOrigin* origin,
    absl::FunctionRef<void(PieceSink)> write,
    const internal::Respelling& new_file_names = {});

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_
