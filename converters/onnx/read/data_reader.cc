#include "namekeep/converters/onnx/read/data_reader.h"

#include <cstdint>
#include <vector>

#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/tensor_data.h"
#include "namekeep/dialects/onnx_elements.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {
namespace {

using wire::Field;
using wire::Fields;
using wire::LastField;
using wire::Parts;
using wire::PartsOf;

bool IsTypeAlternative(uint32_t tag) {
  return tag == TypeProto::kTensor || tag == TypeProto::kSequence ||
         tag == TypeProto::kMap || tag == TypeProto::kOpaque ||
         tag == TypeProto::kSparseTensor || tag == TypeProto::kOptional;
}

std::vector<int64_t> ReadSizes(DataReader::Message message, uint32_t tag) {
  std::vector<int64_t> sizes;
  for (const Field& field : Fields(message)) {
    if (field.tag != tag && field.tag != wire::Packed(tag)) continue;
    wire::ForEachVarint(field, [&](uint64_t size) {
      sizes.push_back(static_cast<int64_t>(size));
    });
  }
  return sizes;
}

}  // namespace

TypeId DataReader::ReadType(Message type) {
  // In a oneof, another alternative wipes out what came before it.
  uint32_t alternative = 0;
  Parts parts;
  for (const Field& field : Fields(type)) {
    if (!IsTypeAlternative(field.tag)) continue;
    if (field.tag != alternative) parts.clear();
    alternative = field.tag;
    parts.push_back(field.payload);
  }

  Type result;
  switch (alternative) {
    case TypeProto::kTensor:
    case TypeProto::kSparseTensor:
      result.kind = alternative == TypeProto::kTensor ? TypeKind::kTensor
                                                      : TypeKind::kSparseTensor;
      ReadTensorType(parts, result);
      break;
    case TypeProto::kSequence:
    case TypeProto::kOptional:
      result.kind = alternative == TypeProto::kSequence ? TypeKind::kSequence
                                                        : TypeKind::kOptional;
      result.inner = ReadType(PartsOf(parts, ContainerTypeProto::kElement));
      break;
    case TypeProto::kMap:
      result.kind = TypeKind::kMap;
      result.element = dialects::OnnxElementType(
          LastField(parts, MapTypeProto::kKeyType).varint);
      result.inner = ReadType(PartsOf(parts, MapTypeProto::kValue));
      break;
    case TypeProto::kOpaque:
      result.kind = TypeKind::kOpaque;
      break;
    default:
      return {};
  }
  return module_.InternType(result);
}

TypeId DataReader::ReadDeclaredType(Message type) {
  if (type.size() != 1) return ReadType(type);
  std::vector<Site>& sites = source_.sites;
  const auto [entry, is_new] = known_types_.try_emplace(type.front());
  KnownType& known = entry->second;
  if (is_new) {
    known.first_site = static_cast<uint32_t>(sites.size());
    known.type = ReadType(type);
    known.end_site = static_cast<uint32_t>(sites.size());
    return known.type;
  }
  for (uint32_t i = known.first_site; i < known.end_site; ++i) {
    Site site = sites[i];
    site.offset +=
        source_.OffsetOf(type.front()) - source_.OffsetOf(entry->first);
    sites.push_back(site);
  }
  return known.type;
}

void DataReader::ReadTensorType(Message tensor_type, Type& type) {
  type.element = dialects::OnnxElementType(
      LastField(tensor_type, TensorTypeProto::kElementType).varint);
  const Parts shape = PartsOf(tensor_type, TensorTypeProto::kShape);
  if (shape.empty()) return;
  std::vector<Dim>& dims = type.shape.emplace();
  for (const Field& field : Fields(shape)) {
    if (field.tag == ShapeProto::kDim) dims.push_back(ReadDim(field.payload));
  }
}

Dim DataReader::ReadDim(std::string_view dim) {
  Field last;
  for (const Field& field : Fields(dim)) {
    if (field.tag == DimProto::kValue || field.tag == DimProto::kParam) {
      last = field;
    }
  }
  if (last.tag == DimProto::kValue) {
    return Dim::Fixed(static_cast<int64_t>(last.varint));
  }
  if (last.payload.empty()) return {};
  DimId& symbol = dims_[last.payload];
  if (!symbol.valid()) symbol = module_.AddDim(dim_root_, last.payload);
  source_.AddSite(last, Site::kDimName, symbol);
  return Dim::Symbolic(symbol);
}

TensorId DataReader::Add(const Tensor& tensor, Message message) {
  const TensorId id = module_.AddTensor(tensor);
  source_.tensors.Grow(id).assign(message.begin(), message.end());
  return id;
}

TensorId DataReader::ReadTensor(Message tensor) {
  Tensor result;
  ElementType element = ElementType::kUnknown;
  std::string_view name;
  for (const Field& field : Fields(tensor)) {
    if (field.tag == TensorProto::kDataType) {
      element = dialects::OnnxElementType(field.varint);
    }
    if (field.tag == TensorProto::kName) name = field.payload;
    if (field.tag == TensorProto::kRawData) result.bytes = field.payload;
  }
  result.type = module_.InternType(
      Type::Dense(element, ReadSizes(tensor, TensorProto::kDims)));
  if (const std::optional<ExternalData> external = FindExternalData(tensor)) {
    source_.origin.external_files.push_back(external->location);
    result.bytes.reset();
  }
  const TensorId id = Add(result, tensor);
  module_.SetName(id, name);
  return id;
}

TensorId DataReader::ReadSparseTensor(Message sparse) {
  Tensor result;
  result.sparse_values =
      ReadTensor(PartsOf(sparse, SparseTensorProto::kValues));
  if (const Parts indices = PartsOf(sparse, SparseTensorProto::kIndices);
      !indices.empty()) {
    result.sparse_indices = ReadTensor(indices);
  }
  // To the nodes that read it, it is a dense tensor.
  const ElementType element =
      module_.type_info(module_.tensor(result.sparse_values).type).element;
  result.type = module_.InternType(
      Type::Dense(element, ReadSizes(sparse, SparseTensorProto::kDims)));
  return Add(result, sparse);
}

}  // namespace namekeep::onnx_format
