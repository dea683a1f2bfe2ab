// The wire tags of the ONNX fields that namekeep knows, by message.

#ifndef NAMEKEEP_CONVERTERS_ONNX_FIELDS_H_
#define NAMEKEEP_CONVERTERS_ONNX_FIELDS_H_

#include <cstdint>

#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {

constexpr uint32_t Bytes(uint32_t number) {
  return wire::Tag(number, wire::kBytes);
}
constexpr uint32_t Varint(uint32_t number) {
  return wire::Tag(number, wire::kVarint);
}
constexpr uint32_t Fixed32(uint32_t number) {
  return wire::Tag(number, wire::kFixed32);
}
constexpr uint32_t Fixed64(uint32_t number) {
  return wire::Tag(number, wire::kFixed64);
}

struct ModelProto {
  static constexpr uint32_t kIrVersion = Varint(1);
  static constexpr uint32_t kProducerName = Bytes(2);
  static constexpr uint32_t kProducerVersion = Bytes(3);
  static constexpr uint32_t kDomain = Bytes(4);
  static constexpr uint32_t kDocString = Bytes(6);
  static constexpr uint32_t kGraph = Bytes(7);
  static constexpr uint32_t kOpsetImport = Bytes(8);
  static constexpr uint32_t kMetadata = Bytes(14);
  static constexpr uint32_t kTrainingInfo = Bytes(20);
  static constexpr uint32_t kFunctions = Bytes(25);
  static constexpr uint32_t kConfiguration = Bytes(26);
};

struct OpsetProto {
  static constexpr uint32_t kDomain = Bytes(1);
  static constexpr uint32_t kVersion = Varint(2);
};

// A key and a value, both strings.
struct EntryProto {
  static constexpr uint32_t kKey = Bytes(1);
  static constexpr uint32_t kValue = Bytes(2);
};

struct DevicesProto {
  static constexpr uint32_t kName = Bytes(1);
  static constexpr uint32_t kDevice = Bytes(3);
};

struct GraphProto {
  static constexpr uint32_t kNode = Bytes(1);
  static constexpr uint32_t kName = Bytes(2);
  static constexpr uint32_t kInitializer = Bytes(5);
  static constexpr uint32_t kDocString = Bytes(10);
  static constexpr uint32_t kInput = Bytes(11);
  static constexpr uint32_t kOutput = Bytes(12);
  static constexpr uint32_t kValueInfo = Bytes(13);
  static constexpr uint32_t kQuantization = Bytes(14);
  static constexpr uint32_t kSparseInitializer = Bytes(15);
  static constexpr uint32_t kMetadata = Bytes(16);
};

struct FunctionProto {
  static constexpr uint32_t kName = Bytes(1);
  static constexpr uint32_t kInput = Bytes(4);
  static constexpr uint32_t kOutput = Bytes(5);
  static constexpr uint32_t kAttribute = Bytes(6);
  static constexpr uint32_t kNode = Bytes(7);
  static constexpr uint32_t kDocString = Bytes(8);
  static constexpr uint32_t kOpsetImport = Bytes(9);
  static constexpr uint32_t kDomain = Bytes(10);
  static constexpr uint32_t kAttributeDefault = Bytes(11);
  static constexpr uint32_t kValueInfo = Bytes(12);
  static constexpr uint32_t kOverload = Bytes(13);
  static constexpr uint32_t kMetadata = Bytes(14);
};

struct TrainingProto {
  static constexpr uint32_t kInitialization = Bytes(1);
  static constexpr uint32_t kAlgorithm = Bytes(2);
  static constexpr uint32_t kInitializationBinding = Bytes(3);
  static constexpr uint32_t kUpdateBinding = Bytes(4);
};

struct QuantizationProto {
  static constexpr uint32_t kTensorName = Bytes(1);
  static constexpr uint32_t kParameters = Bytes(2);
};

struct NodeProto {
  static constexpr uint32_t kInput = Bytes(1);
  static constexpr uint32_t kOutput = Bytes(2);
  static constexpr uint32_t kName = Bytes(3);
  static constexpr uint32_t kOpType = Bytes(4);
  static constexpr uint32_t kAttribute = Bytes(5);
  static constexpr uint32_t kDocString = Bytes(6);
  static constexpr uint32_t kDomain = Bytes(7);
  static constexpr uint32_t kOverload = Bytes(8);
  static constexpr uint32_t kMetadata = Bytes(9);
  static constexpr uint32_t kDeviceConfiguration = Bytes(10);
};

struct NodeDeviceProto {
  static constexpr uint32_t kConfiguration = Bytes(1);
  static constexpr uint32_t kShardingSpec = Bytes(2);
};

struct ShardingProto {
  static constexpr uint32_t kTensorName = Bytes(1);
  static constexpr uint32_t kDevice = Varint(2);
  static constexpr uint32_t kDeviceGroups = Bytes(3);
  static constexpr uint32_t kShardedDim = Bytes(4);
};

struct DeviceGroupProto {
  static constexpr uint32_t kValue = Varint(2);
};

struct ShardedDimProto {
  static constexpr uint32_t kSimpleSharding = Bytes(2);
};

struct AttributeProto {
  static constexpr uint32_t kName = Bytes(1);
  static constexpr uint32_t kFloat = Fixed32(2);
  static constexpr uint32_t kInt = Varint(3);
  static constexpr uint32_t kString = Bytes(4);
  static constexpr uint32_t kTensor = Bytes(5);
  static constexpr uint32_t kGraph = Bytes(6);
  static constexpr uint32_t kFloats = Fixed32(7);
  static constexpr uint32_t kInts = Varint(8);
  static constexpr uint32_t kStrings = Bytes(9);
  static constexpr uint32_t kTensors = Bytes(10);
  static constexpr uint32_t kGraphs = Bytes(11);
  static constexpr uint32_t kDocString = Bytes(13);
  static constexpr uint32_t kTypeValue = Bytes(14);
  static constexpr uint32_t kTypeValues = Bytes(15);
  static constexpr uint32_t kType = Varint(20);
  static constexpr uint32_t kReference = Bytes(21);
  static constexpr uint32_t kSparseTensor = Bytes(22);
  static constexpr uint32_t kSparseTensors = Bytes(23);
};

struct ValueInfoProto {
  static constexpr uint32_t kName = Bytes(1);
  static constexpr uint32_t kType = Bytes(2);
  static constexpr uint32_t kDocString = Bytes(3);
  static constexpr uint32_t kMetadata = Bytes(4);
};

struct TensorProto {
  static constexpr uint32_t kDims = Varint(1);
  static constexpr uint32_t kDataType = Varint(2);
  static constexpr uint32_t kSegment = Bytes(3);
  static constexpr uint32_t kFloatData = Fixed32(4);
  static constexpr uint32_t kInt32Data = Varint(5);
  static constexpr uint32_t kStringData = Bytes(6);
  static constexpr uint32_t kInt64Data = Varint(7);
  static constexpr uint32_t kName = Bytes(8);
  static constexpr uint32_t kRawData = Bytes(9);
  static constexpr uint32_t kDoubleData = Fixed64(10);
  static constexpr uint32_t kUint64Data = Varint(11);
  static constexpr uint32_t kDocString = Bytes(12);
  static constexpr uint32_t kExternalData = Bytes(13);
  static constexpr uint32_t kDataLocation = Varint(14);
  static constexpr uint32_t kMetadata = Bytes(16);
};

struct SparseTensorProto {
  static constexpr uint32_t kValues = Bytes(1);
  static constexpr uint32_t kIndices = Bytes(2);
  static constexpr uint32_t kDims = Varint(3);
};

struct TypeProto {
  static constexpr uint32_t kTensor = Bytes(1);
  static constexpr uint32_t kSequence = Bytes(4);
  static constexpr uint32_t kMap = Bytes(5);
  static constexpr uint32_t kDenotation = Bytes(6);
  static constexpr uint32_t kOpaque = Bytes(7);
  static constexpr uint32_t kSparseTensor = Bytes(8);
  static constexpr uint32_t kOptional = Bytes(9);
};

// Dense and sparse alike.
struct TensorTypeProto {
  static constexpr uint32_t kElementType = Varint(1);
  static constexpr uint32_t kShape = Bytes(2);
};

// A sequence or an optional.
struct ContainerTypeProto {
  static constexpr uint32_t kElement = Bytes(1);
};

struct MapTypeProto {
  static constexpr uint32_t kKeyType = Varint(1);
  static constexpr uint32_t kValue = Bytes(2);
};

struct ShapeProto {
  static constexpr uint32_t kDim = Bytes(1);
};

// A shape's dimension, or a simple sharding.
struct DimProto {
  static constexpr uint32_t kValue = Varint(1);
  static constexpr uint32_t kParam = Bytes(2);
  static constexpr uint32_t kDenotation = Bytes(3);
};

// The values of AttributeProto::kType.
enum class AttributeType : uint8_t {
  kUndefined = 0,
  kFloat = 1,
  kInt = 2,
  kString = 3,
  kTensor = 4,
  kGraph = 5,
  kFloats = 6,
  kInts = 7,
  kStrings = 8,
  kTensors = 9,
  kGraphs = 10,
  kSparseTensor = 11,
  kSparseTensors = 12,
  kType = 13,
  kTypes = 14,
};

// The value of TensorProto::kDataLocation for data in another file.
inline constexpr uint32_t kExternalLocation = 1;

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_FIELDS_H_
