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

constexpr FieldRule kName = {FieldRule::kName};
constexpr FieldRule kVarints = {FieldRule::kPackedVarints};
constexpr FieldRule kFloats = {FieldRule::kPacked32};
constexpr FieldRule kDoubles = {FieldRule::kPacked64};
constexpr FieldRule Holds(Message message) {
  return {FieldRule::kMessage, static_cast<uint8_t>(message)};
}

wire::Schema MakeSchema() {
  wire::Schema schema(IndexOf(Message::kMessageCount));
  const auto define =
      [&](Message message, std::string_view name,
          std::initializer_list<std::pair<uint32_t, FieldRule>> fields) {
        schema[IndexOf(message)].name = name;
        for (const auto& [tag, rule] : fields) {
          schema[IndexOf(message)].fields[wire::NumberOf(tag)] = rule;
        }
      };
  define(Message::kModel, "model",
         {{ModelProto::kGraph, Holds(Message::kGraph)},
          {ModelProto::kOpsetImport, Holds(Message::kFlat)},
          {ModelProto::kMetadata, Holds(Message::kFlat)},
          {ModelProto::kTrainingInfo, Holds(Message::kTraining)},
          {ModelProto::kFunctions, Holds(Message::kFunction)},
          {ModelProto::kConfiguration, Holds(Message::kFlat)}});
  define(Message::kFlat, "entry", {});
  define(Message::kBinding, "binding",
         {{EntryProto::kKey, kName}, {EntryProto::kValue, kName}});
  define(Message::kGraph, "graph",
         {{GraphProto::kNode, Holds(Message::kNode)},
          {GraphProto::kName, kName},
          {GraphProto::kInitializer, Holds(Message::kTensor)},
          {GraphProto::kInput, Holds(Message::kValueInfo)},
          {GraphProto::kOutput, Holds(Message::kValueInfo)},
          {GraphProto::kValueInfo, Holds(Message::kValueInfo)},
          {GraphProto::kQuantization, Holds(Message::kQuantization)},
          {GraphProto::kSparseInitializer, Holds(Message::kSparseTensor)},
          {GraphProto::kMetadata, Holds(Message::kFlat)}});
  define(Message::kFunction, "function",
         {{FunctionProto::kName, kName},
          {FunctionProto::kInput, kName},
          {FunctionProto::kOutput, kName},
          {FunctionProto::kNode, Holds(Message::kNode)},
          {FunctionProto::kOpsetImport, Holds(Message::kFlat)},
          {FunctionProto::kAttributeDefault, Holds(Message::kAttribute)},
          {FunctionProto::kValueInfo, Holds(Message::kValueInfo)},
          {FunctionProto::kMetadata, Holds(Message::kFlat)}});
  define(Message::kTraining, "training info",
         {{TrainingProto::kInitialization, Holds(Message::kGraph)},
          {TrainingProto::kAlgorithm, Holds(Message::kGraph)},
          {TrainingProto::kInitializationBinding, Holds(Message::kBinding)},
          {TrainingProto::kUpdateBinding, Holds(Message::kBinding)}});
  define(Message::kQuantization, "quantisation annotation",
         {{QuantizationProto::kTensorName, kName},
          {QuantizationProto::kParameters, Holds(Message::kBinding)}});
  define(Message::kNode, "node",
         {{NodeProto::kInput, kName},
          {NodeProto::kOutput, kName},
          {NodeProto::kName, kName},
          {NodeProto::kAttribute, Holds(Message::kAttribute)},
          {NodeProto::kMetadata, Holds(Message::kFlat)},
          {NodeProto::kDeviceConfiguration, Holds(Message::kNodeDevice)}});
  define(Message::kNodeDevice, "device configuration",
         {{NodeDeviceProto::kShardingSpec, Holds(Message::kSharding)}});
  define(Message::kSharding, "sharding spec",
         {{ShardingProto::kTensorName, kName},
          {ShardingProto::kDevice, kVarints},
          {ShardingProto::kDeviceGroups, Holds(Message::kDeviceGroup)},
          {ShardingProto::kShardedDim, Holds(Message::kShardedDim)}});
  define(Message::kDeviceGroup, "device group",
         {{DeviceGroupProto::kValue, kVarints}});
  define(Message::kShardedDim, "sharded dimension",
         {{ShardedDimProto::kSimpleSharding, Holds(Message::kDim)}});
  define(Message::kAttribute, "attribute",
         {{AttributeProto::kTensor, Holds(Message::kTensor)},
          {AttributeProto::kGraph, Holds(Message::kGraph)},
          {AttributeProto::kFloats, kFloats},
          {AttributeProto::kInts, kVarints},
          {AttributeProto::kTensors, Holds(Message::kTensor)},
          {AttributeProto::kGraphs, Holds(Message::kGraph)},
          {AttributeProto::kTypeValue, Holds(Message::kType)},
          {AttributeProto::kTypeValues, Holds(Message::kType)},
          {AttributeProto::kSparseTensor, Holds(Message::kSparseTensor)},
          {AttributeProto::kSparseTensors, Holds(Message::kSparseTensor)}});
  define(Message::kValueInfo, "value info",
         {{ValueInfoProto::kName, kName},
          {ValueInfoProto::kType, Holds(Message::kType)},
          {ValueInfoProto::kMetadata, Holds(Message::kFlat)}});
  define(Message::kTensor, "tensor",
         {{TensorProto::kDims, kVarints},
          {TensorProto::kSegment, Holds(Message::kFlat)},
          {TensorProto::kFloatData, kFloats},
          {TensorProto::kInt32Data, kVarints},
          {TensorProto::kInt64Data, kVarints},
          {TensorProto::kName, kName},
          {TensorProto::kDoubleData, kDoubles},
          {TensorProto::kUint64Data, kVarints},
          {TensorProto::kExternalData, Holds(Message::kFlat)},
          {TensorProto::kMetadata, Holds(Message::kFlat)}});
  define(Message::kSparseTensor, "sparse tensor",
         {{SparseTensorProto::kValues, Holds(Message::kTensor)},
          {SparseTensorProto::kIndices, Holds(Message::kTensor)},
          {SparseTensorProto::kDims, kVarints}});
  define(Message::kType, "type",
         {{TypeProto::kTensor, Holds(Message::kTensorType)},
          {TypeProto::kSequence, Holds(Message::kContainerType)},
          {TypeProto::kMap, Holds(Message::kMapType)},
          {TypeProto::kOpaque, Holds(Message::kFlat)},
          {TypeProto::kSparseTensor, Holds(Message::kTensorType)},
          {TypeProto::kOptional, Holds(Message::kContainerType)}});
  define(Message::kTensorType, "tensor type",
         {{TensorTypeProto::kShape, Holds(Message::kShape)}});
  define(Message::kContainerType, "container type",
         {{ContainerTypeProto::kElement, Holds(Message::kType)}});
  define(Message::kMapType, "map type",
         {{MapTypeProto::kValue, Holds(Message::kType)}});
  define(Message::kShape, "shape", {{ShapeProto::kDim, Holds(Message::kDim)}});
  define(Message::kDim, "dimension", {{DimProto::kParam, kName}});
  for (const Message message :
       {Message::kGraph, Message::kFunction, Message::kTraining}) {
    schema[IndexOf(message)].nesting = MessageRule::kRegion;
  }
  schema[IndexOf(Message::kType)].nesting = MessageRule::kType;
  return schema;
}

}  // namespace

const wire::Schema& ModelSchema() {
  static const absl::NoDestructor<wire::Schema> kSchema(MakeSchema());
  return *kSchema;
}

absl::StatusOr<Capacity> ValidateModel(std::string_view bytes,
                                       wire::BulkVisitor on_bulk) {
  NK_ASSIGN_OR_RETURN(const wire::Census census,
                      wire::Validate(bytes, ModelSchema(), on_bulk));
  const auto count = [&](Message message, uint32_t tag) {
    return census[IndexOf(message)][wire::NumberOf(tag)];
  };

  Capacity capacity;
  capacity.graphs = count(Message::kAttribute, AttributeProto::kGraph) +
                    count(Message::kAttribute, AttributeProto::kGraphs) +
                    count(Message::kModel, ModelProto::kFunctions);
  capacity.nodes = count(Message::kGraph, GraphProto::kNode) +
                   count(Message::kFunction, FunctionProto::kNode);
  capacity.values = count(Message::kNode, NodeProto::kOutput) +
                    count(Message::kGraph, GraphProto::kInput) +
                    count(Message::kGraph, GraphProto::kInitializer);
  capacity.uses = count(Message::kNode, NodeProto::kInput) +
                  count(Message::kGraph, GraphProto::kOutput) +
                  count(Message::kGraph, GraphProto::kValueInfo);
  capacity.names = capacity.values + capacity.nodes;
  return capacity;
}

}  // namespace namekeep::onnx_format
