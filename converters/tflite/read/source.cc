#include "namekeep/converters/tflite/read/source.h"

#include "absl/status/status.h"
#include "namekeep/converters/tflite/layout/kept_text.h"
#include "namekeep/converters/tflite/read/tensor_data.h"
#include "namekeep/converters/tflite/read/tensor_details.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/ir/core/module_access.h"

namespace namekeep::tflite_format {
namespace {

constexpr std::string_view kFormat = "tflite";

}  // namespace

const TfliteSource* TfliteSource::Of(const Module& module) {
  const internal::Source* source = internal::ModuleAccess::source(module);
  return source != nullptr && source->format() == kFormat
             ? static_cast<const TfliteSource*>(source)
             : nullptr;
}

std::string_view TfliteSource::format() const { return kFormat; }

absl::StatusOr<std::string_view> TfliteSource::DecodeTensor(
    TensorId tensor, std::string& storage) const {
  if (!tensor_tables.contains(tensor)) {
    return absl::FailedPreconditionError("the tensor has no data");
  }
  return DecodeData(layout, Table(layout.file, tensor_tables[tensor]),
                    external_buffers, origin, storage);
}

void TfliteSource::ForEachLooseText(
    absl::FunctionRef<void(internal::LooseText, std::string_view)> visit)
    const {
  // The converters' own stamps say no more than a producer's name does.
  if (const std::string_view description =
          layout.model().Bytes(ModelTable::kDescription);
      !description.empty() && description != "MLIR Converted." &&
      description != "TOCO Converted.") {
    visit(internal::LooseText::kDocString, description);
  }
  for (const std::string_view name : EarlierNames(layout)) {
    visit(internal::LooseText::kEarlierName, name);
  }
  for (const std::string_view path : origin.external_files) {
    visit(internal::LooseText::kFileName, path);
  }
}

void TfliteSource::ForEachDetail(
    Holder holder, absl::FunctionRef<void(std::string_view)> visit) const {
  ForEachTensorDetail(
      layout, Table(layout.file, value_tables.GetOrDefault(holder.value())),
      visit);
  const Table tensor(layout.file, tensor_tables.GetOrDefault(holder.tensor()));
  visit(layout.BufferBytes(tensor.Number<uint32_t>(TensorTable::kBuffer)));
}

void TfliteSource::ForEachBlob(
    absl::FunctionRef<void(std::string_view, std::string_view)> visit) const {
  ForEachKeptText(layout, visit);
}

}  // namespace namekeep::tflite_format
