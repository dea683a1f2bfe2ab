#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "namekeep/passes/normal/rules.h"

namespace namekeep::normal {
namespace {

struct Functions {
  absl::flat_hash_map<std::string, GraphId> by_kind;
  // Functions that each call the next twice would give no end of nodes.
  size_t nodes_left = 0;
};

// Copies a function's body before the node that calls it.
class Inliner {
 public:
  Inliner(const Edit& edit, Functions& functions, const dialects::Call& call,
          int depth)
      : edit_(edit), functions_(functions), call_(call), depth_(depth) {}

  // Empty if the body cannot be copied.
  std::vector<ValueRef> Run(const std::vector<ValueRef>& operands) && {
    const auto inputs = module_.inputs(call_.function);
    for (size_t i = 0; i < inputs.size(); ++i) {
      copies_[inputs[i]] =
          i < operands.size() ? operands[i] : edit_.rewriter.Omitted();
    }
    for (const DialectVersion& each : module_.dialects(call_.function)) {
      edit_.rewriter.ImportDialect(each.dialect, each.version);
    }
    return Copy(call_.function, depth_);
  }

 private:
  // A value that was not copied gives a handle that gives up the match.
  std::vector<ValueRef> CopiesOf(absl::Span<const ValueId> values) {
    std::vector<ValueRef> copies;
    for (const ValueId value : values) {
      copies.push_back(value.valid() ? copies_[value]
                                     : edit_.rewriter.Omitted());
    }
    return copies;
  }

  std::vector<ValueRef> Copy(GraphId graph, int depth) {
    constexpr int kMaxDepth = 32;
    if (depth > kMaxDepth) return {};
    for (const NodeId node : module_.nodes(graph)) {
      if (functions_.nodes_left == 0) return {};
      --functions_.nodes_left;
      const std::vector<ValueRef> copies = Copy(node, depth + 1);
      if (copies.size() < module_.results(node).size()) return {};
      for (size_t i = 0; i < module_.results(node).size(); ++i) {
        copies_[module_.results(node)[i]] = copies[i];
      }
    }
    return CopiesOf(module_.outputs(graph));
  }

  std::vector<ValueRef> Copy(NodeId node, int depth) {
    const std::vector<ValueRef> operands = CopiesOf(module_.operands(node));
    // Exporters branch on a rank, which is known at the call.
    if (module_.kind(node) == "onnx::If" && operands.size() == 1) {
      const auto known = edit_.facts.types().ElementsOf(operands[0].id())[0];
      for (const GraphId branch : module_.regions(node)) {
        if (known.is_number() &&
            module_.label(branch) ==
                (known == 0 ? "else_branch" : "then_branch")) {
          return Copy(branch, depth);
        }
      }
    }
    const std::optional<Attributes> attributes =
        AttributesOf(module_, node, &call_);
    if (!attributes.has_value() || !module_.regions(node).empty()) return {};
    if (const auto called = functions_.by_kind.find(module_.kind(node));
        called != functions_.by_kind.end()) {
      return Inliner(edit_, functions_, {node, called->second, &call_}, depth)
          .Run(operands);
    }
    const size_t count = module_.results(node).size();
    const NodeRef copy = edit_.rewriter.AddNode(module_.kind(node), operands,
                                                *attributes, count);
    std::vector<ValueRef> results;
    for (size_t i = 0; copy && i < count; ++i) {
      // A result that is asked for may change what the node does.
      if (!module_.results(node)[i].valid()) return {};
      results.push_back(copy.result(i));
    }
    return results;
  }

  const Edit& edit_;
  const Module& module_ = edit_.facts.module();
  Functions& functions_;
  const dialects::Call call_;
  const int depth_;
  absl::flat_hash_map<ValueId, ValueRef> copies_;
};

}  // namespace

void AddInlining(Rules& rules) {
  constexpr size_t kMaxGrowth = 256;
  const Module& module = rules.facts.module();
  const auto functions = std::make_shared<Functions>();
  functions->nodes_left = kMaxGrowth * module.node_ids().size();
  std::vector<std::string> overloaded;
  for (const GraphId root : module.root_graphs()) {
    if (module.role(root) != GraphRole::kFunction) continue;
    const auto [kind, overload] = module.function_label(root);
    if (!functions->by_kind.emplace(kind, root).second || !overload.empty()) {
      overloaded.emplace_back(kind);
    }
  }
  for (const std::string& kind : overloaded) functions->by_kind.erase(kind);
  if (functions->by_kind.empty()) return;
  const auto inline_call = [functions](const Edit& edit) {
    const Module& edited = edit.facts.module();
    const NodeId call = edit.node.id();
    const auto called = functions->by_kind.find(edit.node.kind());
    if (called == functions->by_kind.end()) return;
    std::vector<ValueRef> results =
        Inliner(edit, *functions, {call, called->second}, 0)
            .Run(edit.node.operands());
    results.resize(std::min(results.size(), edited.results(call).size()));
    if (!results.empty()) edit.rewriter.Replace(results);
  };
  rules.Add("", inline_call);
}

}  // namespace namekeep::normal
