#include "namekeep/converters/onnx/read/attribute_reader.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "namekeep/converters/onnx/fields.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {
namespace {

using A = AttributeProto;
using wire::Field;
using wire::Packed;

double FloatAt(std::string_view bytes, size_t offset) {
  const auto bits = static_cast<uint32_t>(
      wire::LittleEndian(bytes.substr(offset, sizeof(float))));
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

struct Contents {
  AttributeType stated = AttributeType::kUndefined;
  AttributeType seen = AttributeType::kUndefined;  // IR version 1 states none.
  std::string_view name;
  bool has_regions = false;
  bool is_reference = false;
  double number = 0;
  int64_t integer = 0;
  std::string_view text;
  wire::Parts tensor;
  wire::Parts sparse_tensor;
  wire::Parts type;
  std::vector<double> numbers;
  std::vector<int64_t> integers;
  std::vector<std::string_view> texts;
  std::vector<TensorId> tensors;
  std::vector<TensorId> sparse_tensors;
  std::vector<TypeId> types;
};

// Returns the type of attribute that the field belongs to, if any.
AttributeType Take(const Field& field, DataReader& data, OnnxSource& source,
                   Contents& contents) {
  switch (field.tag) {
    case A::kType:
      // Protobuf sets aside a value that the enum does not have.
      if (static_cast<uint32_t>(field.varint) <=
          static_cast<uint32_t>(AttributeType::kTypes)) {
        contents.stated = static_cast<AttributeType>(field.varint);
      }
      return AttributeType::kUndefined;
    case A::kName:
      contents.name = field.payload;
      return AttributeType::kUndefined;
    case A::kGraph:
    case A::kGraphs:
      contents.has_regions = true;
      return AttributeType::kUndefined;
    case A::kReference:
      contents.is_reference = !field.payload.empty();
      return AttributeType::kUndefined;
    case A::kFloat:
      contents.number = FloatAt(field.payload, 0);
      return AttributeType::kFloat;
    case A::kInt:
      contents.integer = static_cast<int64_t>(field.varint);
      return AttributeType::kInt;
    case A::kString:
      contents.text = field.payload;
      return AttributeType::kString;
    case A::kTensor:
      contents.tensor.push_back(field.payload);
      return AttributeType::kTensor;
    case A::kSparseTensor:
      contents.sparse_tensor.push_back(field.payload);
      return AttributeType::kSparseTensor;
    case A::kTypeValue:
      contents.type.push_back(field.payload);
      return AttributeType::kType;
    case A::kFloats:
    case Packed(A::kFloats):
      for (size_t end = sizeof(float); end <= field.payload.size();
           end += sizeof(float)) {
        contents.numbers.push_back(FloatAt(field.payload, end - sizeof(float)));
      }
      return AttributeType::kFloats;
    case A::kInts:
    case Packed(A::kInts):
      wire::ForEachVarint(field, [&](uint64_t value) {
        contents.integers.push_back(static_cast<int64_t>(value));
      });
      return AttributeType::kInts;
    case A::kStrings:
      contents.texts.push_back(field.payload);
      return AttributeType::kStrings;
    case A::kTensors:
      source.AddSite(
          field, Site::kTensor,
          contents.tensors.emplace_back(data.ReadTensor({field.payload})));
      return AttributeType::kTensors;
    case A::kSparseTensors:
      source.AddSite(field, Site::kTensor,
                     contents.sparse_tensors.emplace_back(
                         data.ReadSparseTensor({field.payload})));
      return AttributeType::kSparseTensors;
    case A::kTypeValues:
      contents.types.push_back(data.ReadType({field.payload}));
      return AttributeType::kTypes;
    default:
      return AttributeType::kUndefined;
  }
}

AttributeValue ValueOf(std::string_view attribute, DataReader& data,
                       OnnxSource& source, Contents& contents) {
  TensorId tensor;
  if (!contents.tensor.empty()) {
    tensor = data.ReadTensor(contents.tensor);
    source.AddSites({attribute}, A::kTensor, Site::kTensor, tensor);
  }
  TensorId sparse_tensor;
  if (!contents.sparse_tensor.empty()) {
    sparse_tensor = data.ReadSparseTensor(contents.sparse_tensor);
    source.AddSites({attribute}, A::kSparseTensor, Site::kTensor,
                    sparse_tensor);
  }
  const TypeId type =
      contents.type.empty() ? TypeId() : data.ReadType(contents.type);

  const OpaqueAttribute opaque = {attribute};
  if (contents.is_reference) return opaque;
  const auto unless_missing = [&](auto id) {
    return id.valid() ? AttributeValue(id) : AttributeValue(opaque);
  };
  switch (contents.stated != AttributeType::kUndefined ? contents.stated
                                                       : contents.seen) {
    case AttributeType::kFloat:
      return contents.number;
    case AttributeType::kInt:
      return contents.integer;
    case AttributeType::kString:
      return contents.text;
    case AttributeType::kTensor:
      return unless_missing(tensor);
    case AttributeType::kSparseTensor:
      return unless_missing(sparse_tensor);
    case AttributeType::kType:
      return unless_missing(type);
    case AttributeType::kFloats:
      return std::move(contents.numbers);
    case AttributeType::kInts:
      return std::move(contents.integers);
    case AttributeType::kStrings:
      return std::move(contents.texts);
    case AttributeType::kTensors:
      return std::move(contents.tensors);
    case AttributeType::kSparseTensors:
      return std::move(contents.sparse_tensors);
    case AttributeType::kTypes:
      return std::move(contents.types);
    default:
      return opaque;
  }
}

}  // namespace

AttributeFields ReadAttributeFields(std::string_view attribute,
                                    DataReader& data, OnnxSource& source) {
  Contents contents;
  for (const Field& field : wire::Fields(attribute)) {
    const AttributeType type = Take(field, data, source, contents);
    if (contents.seen == AttributeType::kUndefined) contents.seen = type;
  }
  return {contents.name, ValueOf(attribute, data, source, contents),
          contents.has_regions};
}

}  // namespace namekeep::onnx_format
