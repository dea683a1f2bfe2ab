#ifndef NAMEKEEP_DIALECTS_INFERENCE_ENGINE_H_
#define NAMEKEEP_DIALECTS_INFERENCE_ENGINE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "namekeep/dialects/core/node_facts.h"
#include "namekeep/dialects/inference/stated_types.h"
#include "namekeep/dialects/inference/type_store.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dialects {

// Hears of each node, once its rules have run.
class Observer {
 public:
  virtual ~Observer() = default;

  // It may set the marks of the results. Where the node `ran_graphs`, they have
  // those of the graphs' outputs.
  virtual void Visit(NodeFacts& op, bool ran_graphs) = 0;
  // For a node in a branch that is not taken, or a graph that nothing runs.
  virtual void VisitUnreached(NodeFacts& /*op*/) {}
  // For a value that may have either of two different marks.
  virtual uint32_t Either(uint32_t a, uint32_t /*b*/) { return a; }
};

// Infers the types of all values of a module, in time linear in its size.
//
// What the rules leave open is taken from what the module states, unless the
// value is affected by an edit.
class Engine : private RuleHost {
 public:
  Engine(const Module& module, SizePool& pool);

  // These come before InferAll.
  // The value has that type, whatever the module states or a rule finds.
  void Give(ValueId value, InferredType type) {
    given_[value] = std::move(type);
  }
  // `type`, which may be invalid, counts as what the module states.
  void Restate(ValueId value, TypeId type) { restated_[value] = type; }
  // The value has been edited, and so affects all that is computed from it.
  void Affect(ValueId value) { affected_.insert(value); }
  // An input with a default may then be fed other data.
  void DistrustDefaults() { trusts_defaults_ = false; }
  StatedTypes& stated() { return stated_; }

  void InferAll(Observer* observer = nullptr);

  // These come after it, for what was added or changed since. They follow no
  // region and no call.
  void Update(NodeId node);
  void Update(ValueId constant);
  // For a value that several calls or steps compute, what holds for all.
  const InferredType& Of(ValueId value) const;
  // False if calls and loops were too many, or nested too deeply, to follow.
  bool is_complete() const { return is_complete_; }

 private:
  // What all nodes of one kind have in common.
  struct Kind {
    const Operator* row = nullptr;
    std::optional<GraphId> function;  // Invalid if there are several.
    bool has_placeholders = false;
  };

  // All that the result of a node with no attributes depends on. Layers repeat,
  // and equal types are mostly kept once.
  struct Precedent {
    const Kind* kind = nullptr;
    GraphId graph;
    TypeId stated;
    std::array<const InferredType*, 3> operands = {};
    size_t operand_count = 0;

    auto Fields() const {
      return std::tie(kind, graph, stated, operands, operand_count);
    }
    bool operator==(const Precedent& other) const {
      return Fields() == other.Fields();
    }
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Precedent& each) {
      return Hash::combine(std::move(hash), each.Fields());
    }
  };

  Types Run(GraphId graph, const Types& inputs, bool is_reached) override;
  InferredType Either(const InferredType& a, const InferredType& b) override;
  InferredType FromType(TypeId type) override { return stated_.Of(type); }

  const Kind& KindOf(NodeId node);
  const InferredType& LastOf(ValueId value) const;
  const InferredType& StatedFor(ValueId value);
  void DefineSources(GraphId graph, const Types& inputs);
  void DefineConstant(ValueId value);
  const InferredType& OperandType(ValueId value) const {
    return is_updating_ ? Of(value) : LastOf(value);
  }
  bool CanFollowPrecedent(NodeId node, const Kind& kind) const;
  void Infer(NodeId node);
  void ApplyRules(NodeId node, const Kind& kind);
  void FollowCall(NodeFacts& op, GraphId function);
  void RunUnknownRegions(NodeFacts& op, bool is_affected);
  void Complete(ValueId value, InferredType& type, bool trusts_shape);
  void Define(ValueId value, InferredType&& type);

  const Module& module_;
  SizePool& pool_;
  StatedTypes stated_;
  absl::flat_hash_map<ValueId, InferredType> given_;
  absl::flat_hash_map<ValueId, TypeId> restated_;
  absl::flat_hash_set<ValueId> affected_;
  absl::flat_hash_map<std::string_view, GraphId> functions_;
  IdVector<KindId, std::unique_ptr<Kind>> kinds_;
  Observer* observer_ = nullptr;
  bool trusts_defaults_ = true;

  const InferredType nothing_;
  TypeStore store_;
  absl::flat_hash_map<Precedent, const InferredType*> precedents_;
  // As they were last computed; null before that.
  IdVector<ValueId, const InferredType*> types_;
  absl::flat_hash_map<ValueId, InferredType> merged_;
  IdVector<GraphId, std::vector<NodeId>> orders_;
  IdVector<GraphId, bool> was_run_;
  IdVector<GraphId, bool> is_running_;
  IdVector<NodeId, bool> is_ordered_;

  const Call* call_ = nullptr;
  bool is_reached_ = true;
  bool is_repeat_ = false;  // The present graph has been run before.
  bool is_updating_ = false;
  int depth_ = 0;
  size_t run_count_ = 0;
  size_t steps_left_;
  bool is_complete_ = true;
};

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_INFERENCE_ENGINE_H_
