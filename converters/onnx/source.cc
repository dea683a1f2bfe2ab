#include "namekeep/converters/onnx/source.h"

#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/schema.h"
#include "namekeep/converters/onnx/tensor_data.h"
#include "namekeep/ir/module_access.h"

namespace namekeep::onnx_format {
namespace {

constexpr std::string_view kFormat = "onnx";

}  // namespace

const OnnxSource* OnnxSource::Of(const Module& module) {
  const internal::Source* source = internal::ModuleAccess::source(module);
  return source != nullptr && source->format() == kFormat
             ? static_cast<const OnnxSource*>(source)
             : nullptr;
}

std::string_view OnnxSource::format() const { return kFormat; }

absl::StatusOr<std::string_view> OnnxSource::DecodeTensor(
    TensorId tensor, std::string& storage) const {
  if (!tensors.contains(tensor)) {
    return absl::FailedPreconditionError("the tensor has no data");
  }
  return DecodeTensorData(tensors[tensor], origin.folder, storage);
}

void OnnxSource::ForEachSideText(
    absl::FunctionRef<void(internal::SideText, std::string_view)> visit) const {
  using internal::SideText;
  ForEachRemark(contents, [&](SideText kind, const wire::Field& field) {
    visit(kind,
          kind == SideText::kDocString
              ? field.payload
              : wire::LastField({field.payload}, EntryProto::kKey).payload);
  });
  for (const std::string_view location : origin.side_files) {
    if (!location.empty()) visit(SideText::kFileName, location);
  }
}

}  // namespace namekeep::onnx_format
