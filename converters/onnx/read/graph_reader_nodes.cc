// The functions of GraphReader for nodes and their attributes.

#include <cstddef>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/read/attribute_reader.h"
#include "namekeep/converters/onnx/read/graph_reader.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/ir/core/pending_name.h"

namespace namekeep::onnx_format {
namespace {

using wire::Field;
using wire::Fields;
using wire::LastField;
using wire::PartsOf;

constexpr std::string_view kCompiledGraph = "com.microsoft::EPContext";
constexpr std::string_view kGradient = "ai.onnx.preview.training::Gradient";

}  // namespace

void GraphReader::QueueNode(GraphId graph, size_t first,
                            std::string_view message) {
  constexpr size_t kNodesAtOnce = 32;
  queue_.Push(message);
  if (queue_.size() - first == kNodesAtOnce) AddQueuedNodes(graph, first);
}

void GraphReader::AddQueuedNodes(GraphId graph, size_t first) {
  if (queue_.size() == first) return;
  size_t bytes = 0;
  for (size_t i = first; i < queue_.size(); ++i) {
    // A subgraph's nodes count for themselves.
    bytes += queue_[i].has_submessages ? queue_[i].head_size
                                       : queue_[i].message.size();
    AddNode(graph, i);
  }
  if (source_.origin.file != nullptr) source_.origin.file->NoteProgress(bytes);
  queue_.DropFrom(first);
}

// A model has few kinds, which their lengths and outer letters mostly tell
// apart.
KindId GraphReader::KindOf(const NodeQueue::Node& node) {
  const std::string_view op = node.op_type;
  const auto letter = [&](size_t i) -> size_t {
    return op.empty() ? 0 : static_cast<unsigned char>(op[i]);
  };
  KnownKind& known =
      known_kinds_[(letter(0) * 31 + letter(op.size() - 1) * 7 + op.size()) %
                   known_kinds_.size()];
  if (!known.kind.valid() || known.op_type != op ||
      known.domain != node.domain) {
    known = {
        op, node.domain,
        module_.InternKind(absl::StrCat(DialectOf(node.domain), "::", op))};
  }
  return known.kind;
}

void GraphReader::AddNode(GraphId graph, size_t index) {
  const NodeQueue::Node& queued = queue_[index];
  const NodeId node = module_.AddUnboundNode(
      graph, KindOf(queued), queued.input_count, queued.output_count);
  for (const internal::PendingName& input : queue_.inputs(queued)) {
    spellings_.Add(input.Intern());
  }
  module_.SetName(node, queue_.name(index).Intern());
  NodeOrigin& origin = source_.nodes[source_.nodes.Add()];
  origin.extent = source_.ExtentOf(queued.message);
  origin.head_size = queued.head_size;
  origin.name = module_.name_id(node);
  for (size_t i = 0; i < queued.output_count; ++i) {
    const ValueId result = module_.results(node)[i];
    const NameId name = queue_.outputs(queued)[i].Intern();
    if (name.valid()) {
      module_.SetName(result, name);
    } else {
      module_.EraseValues({result}).IgnoreError();  // Nothing uses it yet.
    }
  }
  if (!queued.domain.empty() && module_.kind(node) == kCompiledGraph) {
    compiled_nodes_.push_back(node);
  }
  if (queued.has_inherited_fields) source_.described_nodes.push_back(node);
  if (queued.has_submessages) ReadSubmessages(node, queued.message);
}

void GraphReader::ReadSubmessages(NodeId node, std::string_view message) {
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
  auto [name, value, has_regions] =
      ReadAttributeFields(attribute.payload, data_, source_);
  if (has_regions) return ReadRegions(node, GraphId(), name, attribute.payload);
  if (module_.kind(node) == kGradient &&
      (name == "xs" || name == "zs" || name == "y")) {
    std::vector<UseId> uses = ReadNamedValues(node, attribute.payload);
    if (!uses.empty()) value = std::move(uses);
  }
  source_.AddSite(attribute, Site::kAttribute,
                  module_.AppendAttribute(node, name, std::move(value)));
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

void GraphReader::ReadRegions(NodeId node, GraphId function,
                              std::string_view label,
                              std::string_view attribute) {
  const auto add_region = [&](std::optional<int> index) {
    if (!node.valid()) {
      return module_.AddGraph(GraphRole::kRegion, label, function);
    }
    const GraphId region = module_.AddRegion(node, label, index);
    if (module_.dialect(node) != kStandardDialect) {
      module_.PinInterface(region);
    }
    return region;
  };
  wire::Parts single;
  bool has_list = false;
  for (const Field& field : Fields(attribute)) {
    if (field.tag == AttributeProto::kGraph) single.push_back(field.payload);
    has_list |= field.tag == AttributeProto::kGraphs;
  }
  if (!single.empty()) {
    const GraphId region = add_region(std::nullopt);
    source_.AddSites({attribute}, AttributeProto::kGraph, Site::kGraph, region);
    ReadGraph(region, single);
  }
  if (!has_list) return;
  int index = 0;
  for (const Field& field : Fields(attribute)) {
    if (field.tag != AttributeProto::kGraphs) continue;
    const GraphId region = add_region(index++);
    source_.AddSite(field, Site::kGraph, region);
    ReadGraph(region, {field.payload});
  }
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
