// The functions of Module that add to it.

#include <utility>
#include <variant>

#include "namekeep/ir/module.h"

namespace namekeep {

Module::Module(NamingRules rules) : rules_(std::move(rules)) {
  AddGraph(GraphRole::kMain, "");
}

void Module::Adopt(std::shared_ptr<const Source> source,
                   const Capacity& capacity) {
  source_ = std::move(source);
  names_.arena_.Borrow(source_->bytes());
  arena_.Borrow(source_->bytes());
  // So that a pass can replace every node without copying a whole array.
  const auto roomy = [](size_t count) { return 2 * count + 8; };
  // Graphs are large and seldom added, and a limit on memory counts reserves.
  Reserve({capacity.graphs + 8, roomy(capacity.nodes), roomy(capacity.values),
           roomy(capacity.uses), capacity.names});
}

Module Module::Draft() const {
  Module draft(*this);
  draft.awaited_wiring_ = nullptr;
  return draft;
}

void Module::Reserve(const Capacity& capacity) {
  names_.Reserve(capacity.names);
  graphs_.reserve(capacity.graphs);
  nodes_.reserve(capacity.nodes);
  results_.reserve(capacity.values);
  values_.reserve(capacity.values);
  uses_.reserve(capacity.uses);
  use_values_.reserve(capacity.uses);
}

TextEdits& Module::EditText() {
  ++revision_;
  ++label_edits_;
  return text_edits_;
}

void Module::Relabel(GraphId graph, GraphRole role, std::string_view label,
                     std::optional<int> list_index) {
  graphs_[graph].role = role;
  SetLabel(graph, label, graphs_[graph].overload_bytes);
  graphs_[graph].list_index = list_index.value_or(-1);
}

std::pair<std::string_view, std::string_view> Module::function_label(
    GraphId function) const {
  const std::string_view whole = label(function);
  const size_t size = graphs_[function].overload_bytes;
  return {whole.substr(0, whole.size() - (size > 0 ? size + 1 : 0)),
          whole.substr(whole.size() - size)};
}

void Module::SetFunctionLabel(GraphId function, std::string_view kind,
                              std::string_view overload) {
  SetLabel(
      function,
      std::string(kind).append(overload.empty() ? "" : ":").append(overload),
      overload.size());
}

void Module::SetLabel(GraphId graph, std::string_view label,
                      size_t overload_bytes) {
  graphs_[graph].label = symbols_.Intern(label);
  graphs_[graph].overload_bytes = static_cast<uint32_t>(overload_bytes);
  if (role(graph) != GraphRole::kFunction) return;
  const std::string_view kind = function_label(graph).first;
  const size_t end = kind.find("::");
  graphs_[graph].function_name = names_.Intern(
      end == std::string_view::npos ? kind : kind.substr(end + 2));
}

UseId Module::AddReference(GraphId graph, UseKind kind) {
  const UseId use = NewUse(kind, graph.index(), ValueId());
  return graphs_[graph].references.emplace_back(use);
}

UseId Module::AddReference(NodeId node, UseKind kind) {
  const UseId use = NewUse(kind, node.index(), ValueId());
  return MutableExtras(node).references.emplace_back(use);
}

void Module::SetDialects(GraphId root, std::vector<DialectVersion> dialects) {
  dialects_[root] = std::move(dialects);
  Touch();
}

void Module::SetDialectVersion(GraphId graph, std::string_view dialect,
                               int64_t version) {
  std::vector<DialectVersion>& entries = dialects_[DialectOwner(graph)];
  for (DialectVersion& entry : entries) {
    if (entry.dialect != dialect) continue;
    Assign(entry.version, version);
    return;
  }
  entries.push_back({std::string(dialect), version});
  Touch();
}

GraphId Module::NewGraph(GraphRole role, std::string_view label,
                         GraphId enclosing) {
  Touch();
  const GraphId graph = graphs_.Add();
  internal::GraphRecord& record = graphs_[graph];
  record.role = role;
  SetLabel(graph, label, 0);
  record.enclosing = enclosing;
  record.root = enclosing.valid() ? root_graph(enclosing) : graph;
  return graph;
}

GraphId Module::AddRegion(NodeId node, std::string_view label,
                          std::optional<int> list_index) {
  const GraphId region = NewGraph(GraphRole::kRegion, label, graph(node));
  graphs_[region].parent = node;
  graphs_[region].list_index = list_index.value_or(-1);
  MutableExtras(node).regions.push_back(region);
  return region;
}

GraphId Module::AddGraph(GraphRole role, std::string_view label,
                         GraphId enclosing) {
  const GraphId graph = NewGraph(role, label, enclosing);
  if (enclosing.valid()) {
    graphs_[enclosing].companions.push_back(graph);
  } else {
    roots_.push_back(graph);
  }
  return graph;
}

ValueId Module::NewValue(ValueKind kind, GraphId graph, NameId name) {
  Touch();
  internal::ValueRecord record;
  record.kind = kind;
  record.graph = graph;
  record.name = name;
  return values_.Add(record);
}

ValueId Module::AddInput(GraphId graph, std::string_view name, TypeId type) {
  const ValueId value = NewValue(ValueKind::kInput, graph, names_.Intern(name));
  values_[value].type = type;
  graphs_[graph].inputs.push_back(value);
  return value;
}

ValueId Module::AddInitializer(GraphId graph, std::string_view name,
                               TensorId data) {
  const ValueId value =
      NewValue(ValueKind::kInitializer, graph, names_.Intern(name));
  values_[value].type = tensors_[data].type;
  values_[value].data = data;
  graphs_[graph].initializers.push_back(value);
  return value;
}

ValueId Module::NewStorage(ValueKind kind, GraphId graph, std::string_view name,
                           TypeId type) {
  const ValueId value = NewValue(kind, graph, names_.Intern(name));
  values_[value].type = type;
  graphs_[graph].storage.push_back(value);
  return value;
}

ValueId Module::AddVariable(GraphId graph, std::string_view name, TypeId type) {
  return NewStorage(ValueKind::kVariable, graph, name, type);
}

ValueId Module::AddScratch(GraphId graph, std::string_view name, TypeId type) {
  return NewStorage(ValueKind::kScratch, graph, name, type);
}

SignatureId Module::AddSignature(GraphId graph, std::string_view key) {
  Touch();
  graphs_[graph].has_signature = true;
  return signatures_.Add({SignatureRole::kKey, names_.Intern(key),
                          SignatureId(signatures_.size()), graph, UseId()});
}

SignatureId Module::NewSignatureEnd(SignatureRole role, SignatureId key,
                                    std::string_view name, ValueId value) {
  const GraphId home = graph(key);
  const UseId use = NewUse(UseKind::kSignature, home.index(), value);
  graphs_[home].references.push_back(use);
  return signatures_.Add({role, names_.Intern(name), key, home, use});
}

SignatureId Module::AddSignatureInput(SignatureId key, std::string_view name,
                                      ValueId value) {
  return NewSignatureEnd(SignatureRole::kInput, key, name, value);
}

SignatureId Module::AddSignatureOutput(SignatureId key, std::string_view name,
                                       ValueId value) {
  return NewSignatureEnd(SignatureRole::kOutput, key, name, value);
}

UseId Module::NewUse(UseKind kind, uint32_t owner, ValueId value) {
  Touch();
  const UseId use = uses_.Add({kind, owner, UseId(), UseId()});
  use_values_.Add(ValueId());
  if (value.valid()) Retarget(use, value);
  return use;
}

UseId Module::AddOutput(GraphId graph, ValueId value) {
  const UseId use = NewUse(UseKind::kOutput, graph.index(), value);
  graphs_[graph].outputs.push_back(use);
  return use;
}

KindId Module::InternKind(std::string_view kind) {
  if (const auto known = kind_ids_.find(kind); known != kind_ids_.end()) {
    return known->second;
  }
  constexpr std::string_view kSeparator = "::";
  const std::string_view whole = symbols_.text(symbols_.Intern(kind));
  internal::KindRecord record = {whole, {}, whole};
  if (const size_t end = whole.find(kSeparator);
      end != std::string_view::npos) {
    record.dialect = whole.substr(0, end);
    record.op = whole.substr(end + kSeparator.size());
  }
  return kind_ids_[whole] = kinds_.Add(record);
}

NodeId Module::NewNode(GraphId graph, NodeId anchor, std::string_view kind,
                       absl::Span<const ValueId> operands,
                       size_t result_count) {
  // The span may point into the very arrays that are about to grow.
  const internal::SmallList<ValueId> copied(operands.begin(), operands.end());
  const NodeId node =
      NewBareNode(graph, anchor, InternKind(kind), copied.size(), result_count);
  for (size_t i = 0; i < copied.size(); ++i) {
    if (copied[i].valid()) Retarget(operand_use(node, i), copied[i]);
  }
  return node;
}

// Records are filled in place: to copy one that was just written stalls.
NodeId Module::NewBareNode(GraphId graph, NodeId anchor, KindId kind,
                           size_t operand_count, size_t result_count) {
  Touch();
  const NodeId node = nodes_.Add();
  internal::NodeRecord& record = nodes_[node];
  record.kind = kind;
  record.graph = graph;
  record.first_operand = static_cast<uint32_t>(uses_.size());
  record.operand_count = static_cast<uint32_t>(operand_count);
  record.first_result = static_cast<uint32_t>(results_.size());
  record.result_count = static_cast<uint32_t>(result_count);
  LinkNode(node, anchor);
  for (size_t i = 0; i < operand_count; ++i) {
    uses_[uses_.Add()].owner = node.index();
    use_values_.Add();
  }
  for (size_t i = 0; i < result_count; ++i) {
    results_.push_back(NewResult(node, i));
  }
  return node;
}

ValueId Module::NewResult(NodeId node, size_t index) {
  const ValueId result = values_.Add();
  values_[result].graph = graph(node);
  values_[result].producer = node;
  values_[result].result_index = static_cast<uint32_t>(index);
  return result;
}

NodeId Module::AddNode(GraphId graph, std::string_view kind,
                       absl::Span<const ValueId> operands,
                       size_t result_count) {
  return NewNode(graph, NodeId(), kind, operands, result_count);
}

NodeId Module::InsertNodeBefore(NodeId anchor, std::string_view kind,
                                absl::Span<const ValueId> operands,
                                size_t result_count) {
  return NewNode(graph(anchor), anchor, kind, operands, result_count);
}

internal::NodeExtras& Module::MutableExtras(NodeId node) {
  internal::ExtrasId& id = nodes_[node].extras;
  if (!id.valid()) id = extras_.Add();
  return extras_[id];
}

AttributeId Module::AppendAttribute(NodeId node, std::string_view name,
                                    AttributeValue value) {
  Touch();
  if (auto* opaque = std::get_if<OpaqueAttribute>(&value)) {
    opaque->bytes = arena_.Keep(opaque->bytes);
  } else if (auto* literal = std::get_if<TextAttribute>(&value)) {
    literal->text = arena_.Keep(literal->text);
  } else if (auto* text = std::get_if<std::string_view>(&value)) {
    *text = arena_.Keep(*text);
  } else if (auto* texts = std::get_if<std::vector<std::string_view>>(&value)) {
    for (std::string_view& each : *texts) each = arena_.Keep(each);
  }
  const AttributeId id =
      attributes_.Add({symbols_.Intern(name), node, std::move(value)});
  MutableExtras(node).attributes.push_back(id);
  return id;
}

AttributeId Module::SetAttribute(NodeId node, std::string_view name,
                                 AttributeValue value) {
  RemoveAttribute(node, name);
  return AppendAttribute(node, name, std::move(value));
}

TypeId Module::InternType(const Type& type) {
  // Neighbours are often alike, and comparing is quicker than hashing.
  if (types_.contains(last_type_) && types_[last_type_] == type) {
    return last_type_;
  }
  const auto [entry, added] = type_ids_.try_emplace(type);
  if (added) entry->second = types_.Add(type);
  return last_type_ = entry->second;
}

DimId Module::AddDim(GraphId graph, std::string_view name) {
  dim_roots_.Add(root_graph(graph));
  return dim_names_.Add(names_.Intern(name));
}

TensorId Module::AddTensor(const Tensor& tensor) {
  Tensor kept = tensor;
  if (kept.bytes.has_value()) kept.bytes = arena_.Keep(*kept.bytes);
  tensor_names_.Add(NameId());
  return tensors_.Add(kept);
}

}  // namespace namekeep
