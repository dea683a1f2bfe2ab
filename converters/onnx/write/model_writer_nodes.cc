// The functions of ModelWriter for nodes.

#include "namekeep/converters/onnx/fields.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/converters/onnx/write/model_writer.h"

namespace namekeep::onnx_format {

// The hot path. Each node stands where it stood, and the usual one is measured
// without a look at the file.
void ModelWriter::EmitNodeRun(GraphId graph, std::string_view run) {
  const char* start = run.data();
  for (const NodeId node : module_.nodes(graph)) {
    const NodeOrigin origin = source_.nodes[node];
    const std::string_view payload = source_.At(origin.extent);
    const char* end = payload.data() + payload.size();
    const Field place = {GraphProto::kNode,
                         payload.size(),
                         payload,
                         {start, static_cast<size_t>(end - start)}};
    start = end;
    out_.ExpectBeyond(place.whole);
    out_.Message(GraphProto::kNode, &place, [&] {
      if (origin.head_size == 0) return EmitSourceNodeFields(node);
      if (HasNamesAsRead(node)) return KeepAll(payload);
      EmitNodeHead(node);
      KeepAll(payload.substr(origin.head_size));
    });
  }
}

// Requires that only names have changed.
bool ModelWriter::HasNamesAsRead(NodeId node) const {
  if (module_.name_id(node) != source_.nodes[node].name) return false;
  for (const auto values : {module_.results(node), module_.operands(node)}) {
    for (const ValueId value : values) {
      if (value.valid() &&
          module_.name_id(value) != source_.value_names[value]) {
        return false;
      }
    }
  }
  return true;
}

void ModelWriter::EmitNode(NodeId node, uint32_t tag, const Field* place) {
  out_.Message(tag, place, [&] {
    if (source_.nodes.contains(node)) {
      EmitSourceNodeFields(node);
    } else {
      EmitNewNodeFields(node);
    }
  });
}

// One scan stands in for Rewrite. A node keeps its number of slots for life,
// which lets each field be matched with its slot in turn.
void ModelWriter::EmitSourceNodeFields(NodeId node) {
  absl::Span<const ValueId> operands = module_.operands(node);
  absl::Span<const ValueId> results = module_.results(node);
  const std::string_view name = module_.name(node);
  const std::string_view source = source_.At(source_.nodes[node].extent);
  const NameId old_name = source_.nodes[node].name;
  bool owes_name = !name.empty() && !old_name.valid() &&
                   wire::LastField({source}, NodeProto::kName).tag == 0;
  for (const Field& field : wire::Fields(source)) {
    if (owes_name && field.tag > NodeProto::kName) {
      out_.Bytes(NodeProto::kName, name);
      owes_name = false;
    }
    absl::Span<const ValueId>& slots =
        field.tag == NodeProto::kInput ? operands : results;
    if ((field.tag == NodeProto::kInput || field.tag == NodeProto::kOutput) &&
        !slots.empty()) {
      out_.Bytes(field.tag, NameOrEmpty(slots.front()), &field);
      slots.remove_prefix(1);
    } else if (field.tag == NodeProto::kName) {
      wire::ReplaceText(out_, field, module_.names().text(old_name), name);
    } else if (field.tag == NodeProto::kOpType && spellings_.empty()) {
      out_.Copy(field.whole);
    } else {
      Keep(field);
    }
  }
  if (owes_name) out_.Bytes(NodeProto::kName, name);
  EmitAdditions(node);
}

void ModelWriter::EmitNodeHead(NodeId node) {
  for (const ValueId operand : module_.operands(node)) {
    out_.Bytes(NodeProto::kInput, NameOrEmpty(operand));
  }
  for (const ValueId result : module_.results(node)) {
    out_.Bytes(NodeProto::kOutput, NameOrEmpty(result));
  }
  if (module_.name_id(node).valid()) {
    out_.Bytes(NodeProto::kName, module_.name(node));
  }
}

void ModelWriter::EmitNewNodeFields(NodeId node) {
  EmitNodeHead(node);
  out_.Bytes(NodeProto::kOpType, module_.op(node));
  EmitAdditions(node);
  const std::string_view domain = DomainOf(module_.dialect(node));
  if (!domain.empty()) out_.Bytes(NodeProto::kDomain, domain);
}

// Emits the attributes and regions that the node has gained since it was read.
void ModelWriter::EmitAdditions(NodeId node) {
  for (const AttributeId attribute : module_.attributes(node)) {
    if (attribute.index() >= source_.attribute_count) EmitAttribute(attribute);
  }
  absl::Span<const GraphId> regions = module_.regions(node);
  while (!regions.empty() && source_.graphs.contains(regions.front())) {
    regions.remove_prefix(1);
  }
  while (!regions.empty()) {
    const std::string_view label = module_.label(regions.front());
    const bool is_list = module_.list_index(regions.front()).has_value();
    size_t count = 1;
    while (count < regions.size() && module_.label(regions[count]) == label) {
      ++count;
    }
    out_.Message(NodeProto::kAttribute, nullptr, [&] {
      out_.Bytes(AttributeProto::kName, label);
      for (const GraphId region : regions.first(count)) {
        EmitGraph(region,
                  is_list ? AttributeProto::kGraphs : AttributeProto::kGraph,
                  nullptr);
      }
      out_.Varint(AttributeProto::kType,
                  static_cast<uint64_t>(is_list ? AttributeType::kGraphs
                                                : AttributeType::kGraph));
    });
    regions.remove_prefix(count);
  }
}

}  // namespace namekeep::onnx_format
