#ifndef NAMEKEEP_CONVERTERS_TFLITE_READ_SOURCE_H_
#define NAMEKEEP_CONVERTERS_TFLITE_READ_SOURCE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/read/tensor_data.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/source.h"

namespace namekeep::tflite_format {

// The places of stripped text, beside those of labels.
inline constexpr std::string_view kDescriptionPlace = "description";
inline constexpr std::string_view kZipPlace = "associated files";

// A TFLite or Circle file that a module was read from.
struct TfliteSource final : file::SourceWithData {
  // Null unless the module was read from such a file.
  static const TfliteSource* Of(const Module& module);

  std::string_view format() const override;
  std::string_view unmodelled() const override {
    return "custom quantisation, sparsity, metadata, associated files and "
           "unknown fields";
  }
  std::string_view bytes() const override { return layout.file; }
  absl::StatusOr<std::string_view> DecodeTensor(
      TensorId tensor, std::string& storage) const override;
  void ForEachDetail(
      Holder holder,
      absl::FunctionRef<void(std::string_view)> visit) const override;
  void ForEachLooseText(absl::FunctionRef<void(LooseText, std::string_view)>
                            visit) const override;
  void ForEachStripped(absl::FunctionRef<bool(LooseText)> stripped,
                       StrippedVisit visit) const override;
  void ForEachStrippedFrom(const Module& module,
                           absl::FunctionRef<bool(LooseText)> stripped,
                           StrippedVisit visit) const override;
  void ForEachBlob(bool without_metadata,
                   absl::FunctionRef<void(std::string_view, std::string_view)>
                       visit) const override;

  Layout layout;
  uint64_t structure_revision = 0;  // The module's, when it had just been read.
  IdVector<TensorId, uint32_t> tensor_tables;
  IdVector<ValueId, uint32_t> value_tables;
  IdVector<ValueId, uint32_t> value_numbers;  // Of its tensor, in its subgraph.
  ExternalBuffers external_buffers;
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_READ_SOURCE_H_
