// The functions of Module that only look.

#include "namekeep/ir/module.h"

namespace namekeep {

std::optional<int> Module::list_index(GraphId graph) const {
  const int index = graphs_[graph].list_index;
  return index < 0 ? std::nullopt : std::optional<int>(index);
}

std::vector<ValueId> Module::outputs(GraphId graph) const {
  std::vector<ValueId> values;
  values.reserve(output_uses(graph).size());
  for (const UseId use : output_uses(graph)) values.push_back(value(use));
  return values;
}

GraphId Module::DialectOwner(GraphId graph) const {
  const GraphId root = root_graph(graph);
  return role(root) == GraphRole::kFunction ? root : main_graph();
}

absl::Span<const DialectVersion> Module::dialects(GraphId graph) const {
  const auto found = dialects_.find(DialectOwner(graph));
  if (found == dialects_.end()) return {};
  return found->second;
}

std::optional<int64_t> Module::dialect_version(GraphId graph,
                                               std::string_view dialect) const {
  for (const DialectVersion& entry : dialects(graph)) {
    if (entry.dialect == dialect) return entry.version;
  }
  return std::nullopt;
}

const AttributeValue* Module::FindAttribute(NodeId node,
                                            std::string_view name) const {
  const AttributeValue* found = nullptr;
  for (const AttributeId id : attributes(node)) {
    if (attribute_name(id) == name) found = &attribute_value(id);
  }
  return found;
}

bool Module::is_interface(ValueId value) const {
  if (!is_entry(graph(value))) return false;
  return kind(value) == ValueKind::kInput || values_[value].exposures > 0;
}

absl::StatusOr<std::string_view> Module::TensorBytes(
    TensorId id, std::string& storage) const {
  const Tensor& data = tensor(id);
  if (data.bytes.has_value()) return *data.bytes;
  if (data.sparse_values.valid()) {
    return absl::FailedPreconditionError(
        "a sparse tensor has no bytes of its own");
  }
  if (source_ == nullptr) {
    return absl::FailedPreconditionError("the tensor has no data");
  }
  return source_->DecodeTensor(id, storage);
}

std::vector<SignatureId> Module::signatures() const {
  std::vector<SignatureId> live;
  for (const SignatureId id : signature_ids()) {
    if (!is_erased(id)) live.push_back(id);
  }
  return live;
}

}  // namespace namekeep
