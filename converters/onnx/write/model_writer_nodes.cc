// The functions of ModelWriter for nodes.

#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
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
    if (source_.nodes.contains(node) && !module_.is_rebuilt(node) &&
        !forebears_.contains(node)) {
      EmitSourceNodeFields(node);
    } else {
      EmitNodeAnew(node);
    }
  });
}

// One scan stands in for Rewrite. The node has the slots that it was read with,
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

void ModelWriter::EmitNodeAnew(NodeId node) {
  EmitNodeHead(node);
  out_.Bytes(NodeProto::kOpType, module_.op(node));
  const std::string_view source =
      source_.At(source_.nodes.GetOrDefault(node).extent);
  for (const Field& field : wire::Fields(source)) {
    const bool is_written_anew =
        field.tag == NodeProto::kInput || field.tag == NodeProto::kOutput ||
        field.tag == NodeProto::kName || field.tag == NodeProto::kOpType ||
        field.tag == NodeProto::kDomain || IsInherited(field);
    if (!is_written_anew &&
        (field.tag != NodeProto::kOverload || HasKindAsRead(node))) {
      Keep(field);
    }
  }
  EmitAdditions(node);
  const std::string domain = DomainOf(module_.dialect(node));
  if (!domain.empty()) out_.Bytes(NodeProto::kDomain, domain);
  EmitInheritedFields(node);
}

bool ModelWriter::HasKindAsRead(NodeId node) const {
  const std::string_view source = source_.At(source_.nodes[node].extent);
  const std::string kind = absl::StrCat(
      DialectOf(wire::LastField({source}, NodeProto::kDomain).payload),
      "::", wire::LastField({source}, NodeProto::kOpType).payload);
  return edits_.respelled.Of(Symbol::kFunction, kind) == module_.kind(node);
}

// Of the doc string, of the devices and of each key, the first node decides
// that has one.
void ModelWriter::EmitInheritedFields(NodeId node) {
  internal::SmallList<NodeId> givers;
  if (source_.nodes.contains(node)) givers.push_back(node);
  if (const auto found = forebears_.find(node); found != forebears_.end()) {
    givers.insert(givers.end(), found->second.begin(), found->second.end());
  }
  absl::flat_hash_map<std::pair<uint32_t, std::string_view>, NodeId> deciders;
  for (const NodeId giver : givers) {
    for (const Field& field :
         wire::Fields(source_.At(source_.nodes[giver].extent))) {
      if (!IsInherited(field) || field.payload.empty()) continue;
      const std::string_view key =
          field.tag == NodeProto::kMetadata
              ? wire::LastField({field.payload}, EntryProto::kKey).payload
              : "";
      if (deciders.try_emplace({field.tag, key}, giver).first->second ==
          giver) {
        Keep(field);
      }
    }
  }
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
