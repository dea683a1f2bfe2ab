// A model's own file, and the external files that must go where it goes.

#ifndef NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_
#define NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/file/external_data.h"
#include "namekeep/converters/file/external_files.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/source.h"
#include "namekeep/ir/text_edits.h"
#include "namekeep/support/file/input_file.h"
#include "namekeep/support/file/interrupts.h"
#include "namekeep/support/file/output_file.h"
#include "namekeep/support/file/output_target.h"

namespace namekeep::file {

struct ModelOrigin {
  ModelOrigin() = default;
  explicit ModelOrigin(const ModelFile& model);

  std::shared_ptr<const InputFile> file;  // Null if the bytes are the caller's.
  ModelFolder folder;
  std::vector<std::string_view> external_files;  // The reader fills this in.
  // Those among them that hold no tensors, such as a compiled graph.
  std::vector<std::string_view> whole_files;
  std::shared_ptr<ExternalData> external_data =
      std::make_shared<ExternalData>();
};

// The source of a format that has external data.
struct SourceWithData : Source {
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

absl::StatusOr<ModelFile> OpenModel(const std::string& path,
                                    InputFile::Limits limits = {});
ModelFile HoldModel(std::string bytes);

// A model that is written, with its external files copied, but not yet in its
// place. Unless Keep is called, none of those copies remains.
class StagedModel {
 public:
  // `encoded` is what was made of `module`.
  absl::StatusOr<WriteResult> Write(const Module& module,
                                    const EncodedModel& encoded,
                                    const std::string& path, Access access,
                                    bool dry_run);

  // Null after a dry run.
  OutputFile* output() { return output_.get(); }
  const ExternalFileCopier& external_files() const { return external_files_; }
  void Keep() { external_files_.Keep(); }

 private:
  std::optional<HeldInterrupts> interrupts_;
  ExternalFileCopier external_files_;
  std::unique_ptr<OutputFile> output_;
};

// All of that, for one model.
absl::StatusOr<WriteResult> WriteModel(
    const Module& module, const absl::StatusOr<EncodedModel>& encoded,
    const std::string& path, const WriteOptions& options);

absl::StatusOr<std::string> BytesOf(
    const absl::StatusOr<EncodedModel>& encoded,
    std::vector<Diagnostic>* warnings = nullptr);

}  // namespace namekeep::file

#endif  // NAMEKEEP_CONVERTERS_FILE_MODEL_IO_H_
