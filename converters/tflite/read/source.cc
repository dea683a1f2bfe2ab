#include "namekeep/converters/tflite/read/source.h"

#include "absl/status/status.h"
#include "namekeep/converters/tflite/layout/kept_text.h"
#include "namekeep/converters/tflite/layout/labels.h"
#include "namekeep/converters/tflite/read/tensor_data.h"
#include "namekeep/converters/tflite/read/tensor_details.h"
#include "namekeep/converters/tflite/schema/fields.h"
#include "namekeep/converters/tflite/schema/table.h"

namespace namekeep::tflite_format {
namespace {

constexpr std::string_view kFormat = "tflite";

}  // namespace

const TfliteSource* TfliteSource::Of(const Module& module) {
  const Source* source = module.source();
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
    absl::FunctionRef<void(LooseText, std::string_view)> visit) const {
  const std::string_view description =
      layout.model().Bytes(ModelTable::kDescription);
  if (!description.empty()) visit(LooseText::kDocString, description);
  for (const std::string_view name : EarlierNames(layout)) {
    visit(LooseText::kEarlierName, name);
  }
  const Labels labels = FindLabels(layout);
  for (const Label& label : labels.changeable) {
    if (label.kind == Label::kPath) visit(LooseText::kFileName, label.key);
    if (label.kind == Label::kKey && label.key != label.Blank()) {
      visit(LooseText::kOtherMetadata, label.key);
    }
  }
  if (layout.zip.has_value()) visit(LooseText::kOtherMetadata, kZipPlace);
  for (const auto* needed : {&labels.fixed, &origin.whole_files}) {
    for (const std::string_view text : *needed) {
      visit(LooseText::kNeededMetadata, text);
    }
  }
}

void TfliteSource::ForEachStripped(absl::FunctionRef<bool(LooseText)> stripped,
                                   StrippedVisit visit) const {
  const std::string_view description =
      layout.model().Bytes(ModelTable::kDescription);
  if (stripped(LooseText::kDocString) && !description.empty()) {
    visit(LooseText::kDocString, std::string(kDescriptionPlace), description);
  }
  if (!stripped(LooseText::kOtherMetadata)) return;
  for (const Label& label : FindLabels(layout).changeable) {
    const std::string_view bytes = label.extent.In(layout.file);
    if (label.is_metadata() && bytes != label.Blank()) {
      visit(LooseText::kOtherMetadata, label.place, bytes);
    }
  }
  if (layout.zip.has_value()) {
    visit(LooseText::kOtherMetadata, std::string(kZipPlace),
          layout.file.substr(layout.zip->begin));
  }
}

// The lowering carries none of it along.
void TfliteSource::ForEachStrippedFrom(
    const Module& module, absl::FunctionRef<bool(LooseText)> stripped,
    StrippedVisit visit) const {
  if (module.format() == "tflite" || module.format() == "circle") {
    ForEachStripped(stripped, visit);
  }
}

void TfliteSource::ForEachDetail(
    Holder holder, absl::FunctionRef<void(std::string_view)> visit) const {
  ForEachTensorDetail(
      layout, Table(layout.file, value_tables.GetOrDefault(holder.value())),
      visit);
  VisitWholeFiles(holder, visit);
  const Table tensor(layout.file, tensor_tables.GetOrDefault(holder.tensor()));
  visit(layout.BufferBytes(tensor.Number<uint32_t>(TensorTable::kBuffer)));
}

void TfliteSource::ForEachBlob(
    bool without_metadata,
    absl::FunctionRef<void(std::string_view, std::string_view)> visit) const {
  ForEachKeptText(layout, without_metadata, visit);
}

}  // namespace namekeep::tflite_format
