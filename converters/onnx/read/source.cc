#include "namekeep/converters/onnx/read/source.h"

#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/other_text.h"
#include "namekeep/converters/onnx/read/tensor_data.h"
#include "namekeep/converters/onnx/read/text_fields.h"

namespace namekeep::onnx_format {
namespace {

constexpr std::string_view kFormat = "onnx";

}  // namespace

const OnnxSource* OnnxSource::Of(const Module& module) {
  const Source* source = module.source();
  return source != nullptr && source->format() == kFormat
             ? static_cast<const OnnxSource*>(source)
             : nullptr;
}

bool OnnxSource::HasStructureOf(const Module& module) const {
  return module.structure_revision() == structure_revision;
}

std::string_view OnnxSource::format() const { return kFormat; }

absl::StatusOr<std::string_view> OnnxSource::DecodeTensor(
    TensorId tensor, std::string& storage) const {
  if (!tensors.contains(tensor)) {
    return absl::FailedPreconditionError("the tensor has no data");
  }
  return DecodeTensorData(tensors[tensor], origin, storage);
}

void OnnxSource::ForEachDetail(
    Holder holder, absl::FunctionRef<void(std::string_view)> visit) const {
  if (tensors.contains(holder.tensor())) {
    const ExternalData data =
        FindExternalData(tensors[holder.tensor()]).value_or(ExternalData());
    for (const std::string_view part :
         {data.location, data.offset, data.length}) {
      visit(part);
    }
  }
  if (const auto found = literals_of.find(holder.value());
      found != literals_of.end()) {
    for (const std::string_view entry : found->second) visit(entry);
  }
  VisitWholeFiles(holder, visit);
  if (!functions.contains(holder.graph())) return;
  // A default that can hold names is in the IR.
  using Field = AttributeProto;
  for (const std::string_view attribute : wire::PartsOf(
           graphs[holder.graph()], FunctionProto::kAttributeDefault)) {
    for (const wire::Field& field : wire::Fields(attribute)) {
      for (const uint32_t tag :
           {Field::kName, Field::kFloat, Field::kInt, Field::kString,
            Field::kFloats, Field::kInts, Field::kStrings}) {
        if (wire::NumberOf(field.tag) == wire::NumberOf(tag)) {
          visit(field.whole);
        }
      }
    }
  }
}

void OnnxSource::ForEachLooseText(
    absl::FunctionRef<void(LooseText, std::string_view)> visit) const {
  ForEachLooseField(contents, [&](LooseText kind, const wire::Field& field) {
    // A metadata entry goes by its key.
    const wire::Field key = wire::LastField({field.payload}, EntryProto::kKey);
    visit(kind, kind != LooseText::kDocString &&
                        key.whole.data() == field.payload.data()
                    ? key.payload
                    : field.payload);
  });
  const absl::flat_hash_set<std::string_view> whole(origin.whole_files.begin(),
                                                    origin.whole_files.end());
  for (const std::string_view location : origin.external_files) {
    if (!location.empty()) {
      visit(whole.contains(location) ? LooseText::kNeededMetadata
                                     : LooseText::kFileName,
            location);
    }
  }
}

void OnnxSource::ForEachDeviceName(
    absl::FunctionRef<void(std::string_view)> visit) const {
  onnx_format::ForEachDeviceName(contents, visit);
}

void OnnxSource::ForEachBlob(
    bool /*without_metadata*/,
    absl::FunctionRef<void(std::string_view, std::string_view)> visit) const {
  ForEachOtherText(contents, visit);
}

void OnnxSource::ForEachMetadata(
    absl::FunctionRef<void(Holder, std::string_view, std::string_view)> visit)
    const {
  const auto visit_all = [&](Holder holder, Extent extent, uint32_t tag) {
    for (const wire::Field& field : wire::Fields(At(extent))) {
      if (field.tag != tag) continue;
      visit(holder, wire::LastField({field.payload}, EntryProto::kKey).payload,
            wire::LastField({field.payload}, EntryProto::kValue).payload);
    }
  };
  for (const NodeId node : nodes.ids()) {
    visit_all(Holder(node), nodes[node].extent, NodeProto::kMetadata);
  }
  for (const Declaration& each : declarations) {
    if (!each.value.valid()) continue;
    visit_all(Holder(each.value), each.extent, ValueInfoProto::kMetadata);
  }
}

void OnnxSource::ForEachStripped(absl::FunctionRef<bool(LooseText)> stripped,
                                 StrippedVisit visit) const {
  ForEachStrippedField(contents, stripped, visit);
}

std::string_view OnnxSource::ReferenceIn(OpaqueAttribute attribute) const {
  return wire::LastField({attribute.bytes}, AttributeProto::kReference).payload;
}

}  // namespace namekeep::onnx_format
