#include "namekeep/passes/interface/needed_parts.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/walk.h"

namespace namekeep::internal {
namespace {

class NeedFinder {
 public:
  NeedFinder(const Module& module, GraphId graph)
      : module_(module), graph_(graph), parts_{Liveness(module), {}, {}} {
    for (const GraphId root : module.root_graphs()) {
      if (module.role(root) == GraphRole::kFunction) {
        functions_[module.function_label(root).first].push_back(root);
      }
    }
    FindParameters();
    FindWriters();
  }

  NeededParts Run(absl::Span<const ValueId> inputs) && {
    for (const ValueId input : inputs) Keep(input);
    for (const UseId use : module_.references(graph_)) {
      const UseKind kind = module_.kind(use);
      if (kind == UseKind::kBindingTarget || kind == UseKind::kBindingSource) {
        Keep(module_.value(use));
      }
    }
    for (const ValueId output : module_.outputs(graph_)) Keep(output);
    Follow();
    // Other entry points stay, and what they do with variables is their affair.
    writers_.clear();
    callers_that_write_.clear();
    for (const GraphId root : module_.root_graphs()) {
      if (module_.role(root) != GraphRole::kFunction &&
          (module_.is_entry(root) || module_.is_pinned(root) ||
           !was_called_.contains(root))) {
        KeepWhole(root);
      }
    }
    Follow();
    for (const GraphId root : module_.root_graphs()) {
      if (!whole_.contains(root)) parts_.uncalled.push_back(root);
    }
    for (const UseId use : module_.references(graph_)) {
      if (module_.kind(use) == UseKind::kParameter && !kept_.contains(use)) {
        parts_.idle_parameters.push_back(use);
      }
    }
    return std::move(parts_);
  }

 private:
  // An ONNX annotation has its parameters after it. TFLite's stand alone, and
  // a type tells its own by their data, unless its scheme is unknown.
  void FindParameters() {
    ValueId annotated;
    for (const UseId use : module_.references(graph_)) {
      if (module_.kind(use) == UseKind::kAnnotation) {
        annotated = module_.value(use);
      }
      if (module_.kind(use) != UseKind::kParameter) continue;
      parameters_[annotated].push_back(use);
      if (!annotated.valid() && module_.value(use).valid()) {
        parameters_by_data_[module_.data(module_.value(use))].push_back(use);
      }
    }
  }

  // What tells the variable or the table that a value is or leads to; empty for
  // any other value.
  std::string StateIn(ValueId value) const {
    if (!value.valid()) return "";
    if (module_.kind(value) == ValueKind::kVariable) {
      return absl::StrCat(value.index());
    }
    const NodeId node = module_.producer(value);
    if (!node.valid() || !module_.operands(node).empty() ||
        !module_.type(value).valid() ||
        module_.type_info(module_.type(value)).kind != TypeKind::kOpaque) {
      return "";
    }
    std::string key(module_.kind(node));
    for (const AttributeId id : module_.attributes(node)) {
      const AttributeValue& given = module_.attribute_value(id);
      if (const auto* text = std::get_if<std::string_view>(&given)) {
        key += *text;
      }
      if (const auto* number = std::get_if<int64_t>(&given)) {
        absl::StrAppend(&key, " ", *number);
      }
    }
    return key;
  }

  void FindWriters() {
    absl::flat_hash_set<GraphId> may_write;
    for (const NodeId node : module_.node_ids()) {
      if (module_.is_erased(node)) continue;
      const std::vector<GraphId> callees =
          dialects::NumberedCallees(module_, node);
      was_called_.insert(callees.begin(), callees.end());
      if (module_.results(node).empty() || !callees.empty()) {
        may_write.insert(module_.graph(node));
      }
    }
    for (const NodeId node : module_.nodes(graph_)) {
      for (const GraphId callee : dialects::NumberedCallees(module_, node)) {
        if (may_write.contains(callee)) callers_that_write_.push_back(node);
      }
      for (const ValueId operand : module_.operands(node)) {
        const std::string state = StateIn(operand);
        if (!state.empty() && (module_.results(node).empty() ||
                               module_.kind(operand) == ValueKind::kVariable)) {
          writers_[state].push_back(node);
        }
      }
    }
  }

  void Keep(ValueId value) {
    parts_.liveness.Keep(value);
    if (value.valid()) values_.push_back(value);
  }

  template <typename Map, typename Key>
  void KeepParameters(Map& map, Key key) {
    const auto found = map.extract(key);
    if (found.empty()) return;
    for (const UseId use : found.mapped()) {
      kept_.insert(use);
      Keep(module_.value(use));
    }
  }

  void FollowValue(ValueId value) {
    KeepParameters(parameters_, value);
    const TypeId type = module_.type(value);
    if (type.valid() && module_.type_info(type).quantization.has_value()) {
      const Quantization& given = *module_.type_info(type).quantization;
      if (!given.is_known()) KeepParameters(parameters_, ValueId());
      for (const TensorId data :
           {given.block_scales, given.block_zero_points}) {
        if (data.valid()) KeepParameters(parameters_by_data_, data);
      }
    }
    const std::string state = StateIn(value);
    if (state.empty()) return;
    for (const auto& nodes : {std::exchange(writers_[state], {}),
                              std::exchange(callers_that_write_, {})}) {
      for (const NodeId node : nodes) parts_.liveness.Keep(node);
    }
  }

  void FollowNode(NodeId node) {
    for (const auto values : {module_.operands(node), module_.results(node)}) {
      for (const ValueId value : values) {
        if (value.valid()) values_.push_back(value);
      }
    }
    for (const GraphId region : module_.regions(node)) {
      for (const ValueId value : module_.outputs(region)) Keep(value);
    }
    for (const GraphId callee : dialects::NumberedCallees(module_, node)) {
      KeepWhole(callee);
    }
    if (const auto found = functions_.extract(module_.kind(node))) {
      for (const GraphId function : found.mapped()) KeepWhole(function);
    }
  }

  void KeepWhole(GraphId root) {
    if (!whole_.insert(root).second) return;
    for (const WalkStep& step : Walk(module_, root)) {
      if (step.event == WalkStep::kEnterNode) parts_.liveness.Keep(step.node);
      if (step.event != WalkStep::kEnterGraph) continue;
      parts_.liveness.Keep(step.graph);
      ForEachDefinition(module_, step.graph,
                        [&](ValueId value) { parts_.liveness.Keep(value); });
    }
  }

  void Follow() {
    const std::vector<NodeId>& nodes = parts_.liveness.nodes();
    while (!values_.empty() || followed_ < nodes.size()) {
      if (values_.empty()) {
        FollowNode(nodes[followed_++]);
        continue;
      }
      const ValueId value = values_.back();
      values_.pop_back();
      FollowValue(value);
    }
  }

  const Module& module_;
  GraphId graph_;
  NeededParts parts_;
  size_t followed_ = 0;
  std::vector<ValueId> values_;  // Needed, and still to be followed.
  absl::flat_hash_set<GraphId> whole_ = {graph_};
  absl::flat_hash_set<GraphId> was_called_;
  absl::flat_hash_set<UseId> kept_;

  // An entry goes once it has been followed.
  absl::flat_hash_map<std::string_view, std::vector<GraphId>> functions_;
  absl::flat_hash_map<ValueId, std::vector<UseId>> parameters_;
  absl::flat_hash_map<TensorId, std::vector<UseId>> parameters_by_data_;
  absl::flat_hash_map<std::string, std::vector<NodeId>> writers_;
  std::vector<NodeId> callers_that_write_;
};

}  // namespace

NeededParts FindNeededParts(const Module& module, GraphId graph,
                            absl::Span<const ValueId> inputs) {
  return NeedFinder(module, graph).Run(inputs);
}

}  // namespace namekeep::internal
