// The functions of GraphReader for nodes and their attributes.

#include <cstddef>
#include <optional>
#include <utility>

#include "namekeep/converters/onnx/attribute_reader.h"
#include "namekeep/converters/onnx/dialect.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/graph_reader.h"
#include "namekeep/ir/pending_name.h"

namespace namekeep::onnx_format {
namespace {

using internal::ModuleAccess;
using wire::Field;
using wire::Fields;
using wire::LastField;
using wire::PartsOf;

constexpr std::string_view kGradient = "ai.onnx.preview.training::Gradient";

}  // namespace

void GraphReader::ReadNode(GraphId graph, std::string_view message) {
  std::string_view name;
  std::string_view op_type;
  std::string_view domain;
  uint8_t name_fields = 0;
  bool has_submessages = false;
  inputs_.clear();
  outputs_.clear();
  for (const Field& field : Fields(message)) {
    switch (field.tag) {
      case NodeProto::kInput:
        inputs_.push_back(field.payload);
        break;
      case NodeProto::kOutput:
        outputs_.push_back(field.payload);
        break;
      case NodeProto::kName:
        name = field.payload;
        name_fields = name_fields == 0 ? 1 : 2;
        break;
      case NodeProto::kOpType:
        op_type = field.payload;
        break;
      case NodeProto::kDomain:
        domain = field.payload;
        break;
      case NodeProto::kAttribute:
      case NodeProto::kDeviceConfiguration:
        has_submessages = true;
        break;
      default:
        break;
    }
  }

  // These are new names, unlike the inputs, so their slots are not in cache.
  const internal::PendingName node_name(module_.names(), name);
  const internal::PendingName first_output(
      module_.names(), outputs_.empty() ? "" : outputs_.front());

  kind_.assign(DialectOf(domain)).append("::").append(op_type);
  no_values_.resize(inputs_.size());
  const NodeId node =
      module_.AddNode(graph, kind_, no_values_, outputs_.size());
  source_.nodes.Add(source_.ExtentOf(message));
  source_.node_name_fields.Add(name_fields);
  for (size_t i = 0; i < inputs_.size(); ++i) {
    Spell(module_.operand_use(node, i), inputs_[i]);
  }
  module_.SetName(node, node_name.Intern());
  last_result_ = first_output.Intern();
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const ValueId result = module_.results(node)[i];
    module_.SetName(
        result, i == 0 ? last_result_ : module_.names().Intern(outputs_[i]));
    if (outputs_[i].empty()) {
      module_.EraseValues({result}).IgnoreError();  // Nothing uses it yet.
    }
  }

  if (!has_submessages) return;
  for (const Field& field : Fields(message)) {
    if (field.tag == NodeProto::kAttribute) ReadAttribute(node, field);
    if (field.tag != NodeProto::kDeviceConfiguration) continue;
    for (const Field& spec : Fields(field.payload)) {
      if (spec.tag == NodeDeviceProto::kShardingSpec) {
        ReadShardingSpec(node, spec);
      }
    }
  }
}

void GraphReader::ReadAttribute(NodeId node, const Field& attribute) {
  const std::string_view name =
      LastField({attribute.payload}, AttributeProto::kName).payload;
  AttributeValue value = ReadAttributeValue(attribute.payload, data_, source_);
  if (ReadRegions(node, GraphId(), attribute.payload)) return;
  if (module_.kind(node) == kGradient &&
      (name == "xs" || name == "zs" || name == "y")) {
    std::vector<UseId> uses = ReadNamedValues(node, attribute.payload);
    if (!uses.empty()) value = std::move(uses);
  }
  source_.AddSite(
      attribute, Site::kAttribute,
      ModuleAccess::AppendAttribute(module_, node, name, std::move(value)));
}

std::vector<UseId> GraphReader::ReadNamedValues(NodeId node,
                                                std::string_view attribute) {
  std::vector<UseId> uses;
  if (const Field single = LastField({attribute}, AttributeProto::kString);
      single.tag != 0) {
    uses.push_back(ReadReference(node, UseKind::kAttribute, single));
  }
  for (const Field& field : Fields(attribute)) {
    if (field.tag == AttributeProto::kStrings) {
      uses.push_back(ReadReference(node, UseKind::kAttribute, field));
    }
  }
  return uses;
}

bool GraphReader::ReadRegions(NodeId node, GraphId function,
                              std::string_view attribute) {
  const auto add_region = [&](std::string_view label,
                              std::optional<int> index) {
    if (!node.valid()) {
      return module_.AddGraph(GraphRole::kRegion, label, function);
    }
    const GraphId region = module_.AddRegion(node, label, index);
    if (module_.dialect(node) != kStandardDialect) {
      ModuleAccess::PinInterface(module_, region);
    }
    return region;
  };
  std::string_view label;
  wire::Parts single;
  bool has_list = false;
  for (const Field& field : Fields(attribute)) {
    if (field.tag == AttributeProto::kName) label = field.payload;
    if (field.tag == AttributeProto::kGraph) single.push_back(field.payload);
    has_list |= field.tag == AttributeProto::kGraphs;
  }
  if (!single.empty()) {
    const GraphId region = add_region(label, std::nullopt);
    source_.AddSites({attribute}, AttributeProto::kGraph, Site::kGraph, region);
    ReadGraph(region, single);
  }
  if (!has_list) return !single.empty();
  int index = 0;
  for (const Field& field : Fields(attribute)) {
    if (field.tag != AttributeProto::kGraphs) continue;
    const GraphId region = add_region(label, index++);
    source_.AddSite(field, Site::kGraph, region);
    ReadGraph(region, {field.payload});
  }
  return true;
}

void GraphReader::ReadShardingSpec(NodeId node, const Field& spec) {
  const Field name = LastField({spec.payload}, ShardingProto::kTensorName);
  source_.AddSite(spec, Site::kAnnotation,
                  ReadReference(node, UseKind::kNodeAnnotation, name));
  for (const std::string_view sharded :
       PartsOf({spec.payload}, ShardingProto::kShardedDim)) {
    for (const std::string_view dim :
         PartsOf({sharded}, ShardedDimProto::kSimpleSharding)) {
      data_.ReadDim(dim);
    }
  }
}

}  // namespace namekeep::onnx_format
