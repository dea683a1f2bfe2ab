#ifndef NAMEKEEP_API_FILES_DELIVERY_H_
#define NAMEKEEP_API_FILES_DELIVERY_H_

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/api/files/earlier_map.h"
#include "namekeep/api/files/file_guard.h"
#include "namekeep/api/reports.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/support/file/output_file.h"

namespace namekeep::internal {

absl::Status CheckReplacesNoOtherFormat(const std::string& path,
                                        const Format& format);

// Puts files in place as a group, so that a refusal leaves none.
class Delivery {
 public:
  // It starts from the inputs that `guard` knows. Both must outlive it.
  Delivery(FileGuard& guard, const OutputOptions& options)
      : inputs_(guard), outputs_(guard), options_(options) {}

  FileGuard& outputs() { return outputs_; }

  // As FileGuard::WillWrite, for a file that is no model. It refuses a model's
  // extension, and to replace a model or other binary data, unless the input at
  // `like` is such a file too.
  absl::Status WillWriteNoModel(const std::string& path, std::string_view what,
                                std::string_view replaces = "",
                                const std::string& like = "");

  // Each writes a file, but not yet in its place.
  absl::Status Add(const std::string& path,
                   absl::FunctionRef<void(PieceSink)> write,
                   const file::InputFile* origin = nullptr);
  // For one that holds the model's names: it is no more open than the model,
  // even if the file that it replaces was.
  absl::Status AddRecord(const std::string& path,
                         absl::FunctionRef<void(PieceSink)> write);
  // It refuses to replace a map that may be the only way back to old names.
  absl::StatusOr<MapOutcome> AddMap(
      const std::string& path, const StoredMap& map,
      absl::Span<const MapRecorder* const> recorders, bool has_changes,
      bool model_is_replaced);

  // A model goes into its place last, after all that it needs.
  absl::StatusOr<WriteResult> AddModel(const Module& module,
                                       const EncodedModel& encoded,
                                       const std::string& path);

  // Moves them all into place. Otherwise none of them remains.
  absl::Status Finish();

 private:
  absl::Status AddAt(file::OutputTarget target,
                     absl::FunctionRef<void(PieceSink)> write,
                     const file::InputFile* origin);

  FileGuard& inputs_;
  FileGuard outputs_;
  const OutputOptions& options_;
  std::vector<std::unique_ptr<file::OutputFile>> files_;
  std::deque<file::StagedModel> models_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_FILES_DELIVERY_H_
