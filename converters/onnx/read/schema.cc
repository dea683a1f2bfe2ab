#include "namekeep/converters/onnx/read/schema.h"

#include <cstdint>
#include <initializer_list>
#include <utility>

#include "absl/base/no_destructor.h"
#include "namekeep/converters/file/wire_validator.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {
namespace {

using wire::FieldRule;
using wire::MessageRule;

enum Message : uint8_t {
  kModel,
  kFlat,
  kBinding,
  kGraph,
  kFunction,
  kTraining,
  kQuantization,
  kNode,
  kNodeDevice,
  kSharding,
  kDeviceGroup,
  kShardedDim,
  kAttribute,
  kValueInfo,
  kTensor,
  kSparseTensor,
  kType,
  kTensorType,
  kContainerType,
  kMapType,
  kShape,
  kDim,
  kMessageCount,
};

constexpr FieldRule kName = {FieldRule::kName};
constexpr FieldRule kVarints = {FieldRule::kPackedVarints};
constexpr FieldRule kFloats = {FieldRule::kPacked32};
constexpr FieldRule kDoubles = {FieldRule::kPacked64};
constexpr FieldRule Holds(Message message) {
  return {FieldRule::kMessage, message};
}

wire::Schema MakeSchema() {
  wire::Schema schema(kMessageCount);
  const auto define =
      [&](Message message, std::string_view name,
          std::initializer_list<std::pair<uint32_t, FieldRule>> fields) {
        schema[message].name = name;
        for (const auto& [tag, rule] : fields) {
          schema[message].fields[wire::NumberOf(tag)] = rule;
        }
      };
  define(kModel, "model",
         {{ModelProto::kGraph, Holds(kGraph)},
          {ModelProto::kOpsetImport, Holds(kFlat)},
          {ModelProto::kMetadata, Holds(kFlat)},
          {ModelProto::kTrainingInfo, Holds(kTraining)},
          {ModelProto::kFunctions, Holds(kFunction)},
          {ModelProto::kConfiguration, Holds(kFlat)}});
  define(kFlat, "entry", {});
  define(kBinding, "binding",
         {{EntryProto::kKey, kName}, {EntryProto::kValue, kName}});
  define(kGraph, "graph",
         {{GraphProto::kNode, Holds(kNode)},
          {GraphProto::kName, kName},
          {GraphProto::kInitializer, Holds(kTensor)},
          {GraphProto::kInput, Holds(kValueInfo)},
          {GraphProto::kOutput, Holds(kValueInfo)},
          {GraphProto::kValueInfo, Holds(kValueInfo)},
          {GraphProto::kQuantization, Holds(kQuantization)},
          {GraphProto::kSparseInitializer, Holds(kSparseTensor)},
          {GraphProto::kMetadata, Holds(kFlat)}});
  define(kFunction, "function",
         {{FunctionProto::kName, kName},
          {FunctionProto::kInput, kName},
          {FunctionProto::kOutput, kName},
          {FunctionProto::kNode, Holds(kNode)},
          {FunctionProto::kOpsetImport, Holds(kFlat)},
          {FunctionProto::kAttributeDefault, Holds(kAttribute)},
          {FunctionProto::kValueInfo, Holds(kValueInfo)},
          {FunctionProto::kMetadata, Holds(kFlat)}});
  define(kTraining, "training info",
         {{TrainingProto::kInitialization, Holds(kGraph)},
          {TrainingProto::kAlgorithm, Holds(kGraph)},
          {TrainingProto::kInitializationBinding, Holds(kBinding)},
          {TrainingProto::kUpdateBinding, Holds(kBinding)}});
  define(kQuantization, "quantisation annotation",
         {{QuantizationProto::kTensorName, kName},
          {QuantizationProto::kParameters, Holds(kBinding)}});
  define(kNode, "node",
         {{NodeProto::kInput, kName},
          {NodeProto::kOutput, kName},
          {NodeProto::kName, kName},
          {NodeProto::kAttribute, Holds(kAttribute)},
          {NodeProto::kMetadata, Holds(kFlat)},
          {NodeProto::kDeviceConfiguration, Holds(kNodeDevice)}});
  define(kNodeDevice, "device configuration",
         {{NodeDeviceProto::kShardingSpec, Holds(kSharding)}});
  define(kSharding, "sharding spec",
         {{ShardingProto::kTensorName, kName},
          {ShardingProto::kDevice, kVarints},
          {ShardingProto::kDeviceGroups, Holds(kDeviceGroup)},
          {ShardingProto::kShardedDim, Holds(kShardedDim)}});
  define(kDeviceGroup, "device group", {{DeviceGroupProto::kValue, kVarints}});
  define(kShardedDim, "sharded dimension",
         {{ShardedDimProto::kSimpleSharding, Holds(kDim)}});
  define(kAttribute, "attribute",
         {{AttributeProto::kTensor, Holds(kTensor)},
          {AttributeProto::kGraph, Holds(kGraph)},
          {AttributeProto::kFloats, kFloats},
          {AttributeProto::kInts, kVarints},
          {AttributeProto::kTensors, Holds(kTensor)},
          {AttributeProto::kGraphs, Holds(kGraph)},
          {AttributeProto::kTypeValue, Holds(kType)},
          {AttributeProto::kTypeValues, Holds(kType)},
          {AttributeProto::kSparseTensor, Holds(kSparseTensor)},
          {AttributeProto::kSparseTensors, Holds(kSparseTensor)}});
  define(kValueInfo, "value info",
         {{ValueInfoProto::kName, kName},
          {ValueInfoProto::kType, Holds(kType)},
          {ValueInfoProto::kMetadata, Holds(kFlat)}});
  define(kTensor, "tensor",
         {{TensorProto::kDims, kVarints},
          {TensorProto::kSegment, Holds(kFlat)},
          {TensorProto::kFloatData, kFloats},
          {TensorProto::kInt32Data, kVarints},
          {TensorProto::kInt64Data, kVarints},
          {TensorProto::kName, kName},
          {TensorProto::kDoubleData, kDoubles},
          {TensorProto::kUint64Data, kVarints},
          {TensorProto::kExternalData, Holds(kFlat)},
          {TensorProto::kMetadata, Holds(kFlat)}});
  define(kSparseTensor, "sparse tensor",
         {{SparseTensorProto::kValues, Holds(kTensor)},
          {SparseTensorProto::kIndices, Holds(kTensor)},
          {SparseTensorProto::kDims, kVarints}});
  define(kType, "type",
         {{TypeProto::kTensor, Holds(kTensorType)},
          {TypeProto::kSequence, Holds(kContainerType)},
          {TypeProto::kMap, Holds(kMapType)},
          {TypeProto::kOpaque, Holds(kFlat)},
          {TypeProto::kSparseTensor, Holds(kTensorType)},
          {TypeProto::kOptional, Holds(kContainerType)}});
  define(kTensorType, "tensor type",
         {{TensorTypeProto::kShape, Holds(kShape)}});
  define(kContainerType, "container type",
         {{ContainerTypeProto::kElement, Holds(kType)}});
  define(kMapType, "map type", {{MapTypeProto::kValue, Holds(kType)}});
  define(kShape, "shape", {{ShapeProto::kDim, Holds(kDim)}});
  define(kDim, "dimension", {{DimProto::kParam, kName}});
  for (const Message message : {kGraph, kFunction, kTraining}) {
    schema[message].nesting = MessageRule::kRegion;
  }
  schema[kType].nesting = MessageRule::kType;
  return schema;
}

const wire::Schema& TheSchema() {
  static const absl::NoDestructor<wire::Schema> kSchema(MakeSchema());
  return *kSchema;
}

// 0, which is no tag, for a field that the message lacks.
struct RemarkTags {
  uint32_t doc_string = 0;
  uint32_t metadata = 0;
};

RemarkTags RemarkTagsOf(uint8_t message) {
  switch (message) {
    case kModel:
      return {ModelProto::kDocString, ModelProto::kMetadata};
    case kGraph:
      return {GraphProto::kDocString, GraphProto::kMetadata};
    case kFunction:
      return {FunctionProto::kDocString, FunctionProto::kMetadata};
    case kNode:
      return {NodeProto::kDocString, NodeProto::kMetadata};
    case kAttribute:
      return {AttributeProto::kDocString, 0};
    case kValueInfo:
      return {ValueInfoProto::kDocString, ValueInfoProto::kMetadata};
    case kTensor:
      return {TensorProto::kDocString, TensorProto::kMetadata};
    default:
      return {};
  }
}

// The validator has bounded the depth of this recursion.
void VisitRemarks(
    std::string_view bytes, uint8_t message,
    absl::FunctionRef<void(internal::LooseText, const wire::Field&)> visit) {
  using internal::LooseText;
  const RemarkTags tags = RemarkTagsOf(message);
  for (const wire::Field& field : wire::Fields(bytes)) {
    const uint32_t number = wire::NumberOf(field.tag);
    if (wire::TypeOf(field.tag) != wire::kBytes || field.payload.empty() ||
        number >= wire::kFieldNumberLimit) {
      continue;
    }
    const FieldRule rule = TheSchema()[message].fields[number];
    if (field.tag == tags.doc_string) {
      visit(LooseText::kDocString, field);
    } else if (field.tag == tags.metadata) {
      visit(message == kNode ? LooseText::kNodeMetadata
                             : LooseText::kOtherMetadata,
            field);
    } else if (rule.kind == FieldRule::kMessage && rule.message != kType) {
      VisitRemarks(field.payload, rule.message, visit);
    }
  }
}

}  // namespace

absl::StatusOr<internal::Capacity> ValidateModel(std::string_view bytes,
                                                 wire::BulkVisitor on_bulk) {
  NK_ASSIGN_OR_RETURN(const wire::Census census,
                      wire::Validate(bytes, TheSchema(), on_bulk));
  const auto count = [&](Message message, uint32_t tag) {
    return census[message][wire::NumberOf(tag)];
  };

  internal::Capacity capacity;
  capacity.graphs = count(kAttribute, AttributeProto::kGraph) +
                    count(kAttribute, AttributeProto::kGraphs) +
                    count(kModel, ModelProto::kFunctions);
  capacity.nodes =
      count(kGraph, GraphProto::kNode) + count(kFunction, FunctionProto::kNode);
  capacity.values = count(kNode, NodeProto::kOutput) +
                    count(kGraph, GraphProto::kInput) +
                    count(kGraph, GraphProto::kInitializer);
  capacity.uses = count(kNode, NodeProto::kInput) +
                  count(kGraph, GraphProto::kOutput) +
                  count(kGraph, GraphProto::kValueInfo);
  capacity.names = capacity.values + capacity.nodes;
  return capacity;
}

void ForEachRemark(
    std::string_view bytes,
    absl::FunctionRef<void(internal::LooseText, const wire::Field&)> visit) {
  VisitRemarks(bytes, kModel, visit);
}

}  // namespace namekeep::onnx_format
