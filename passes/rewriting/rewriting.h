#ifndef NAMEKEEP_PASSES_REWRITING_REWRITING_H_
#define NAMEKEEP_PASSES_REWRITING_REWRITING_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/dialects/inference.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/passes/node_replacer.h"
#include "namekeep/passes/rewriter.h"
#include "namekeep/passes/rewriting/worklist.h"
#include "namekeep/support/arrays/string_arena.h"

namespace namekeep::internal {

// One run of ApplyRules. The handles and the Rewriter are views of it.
class Rewriting {
 public:
  using Values = SmallList<ValueId>;

  // What one rule has seen and asked for, on one node.
  struct Attempt {
    bool edits_in_place() const {
      return kind.has_value() || operands.has_value() || !attributes.empty();
    }
    bool has_edits() const {
      return replacement.has_value() || edits_in_place();
    }

    NodeId node;
    NodeId first_new_node;
    ValueId first_new_value;
    bool is_given_up = false;
    SmallList<NodeId> producers;
    // Those that it asked for by kind, to fuse. It knows their effects.
    SmallList<NodeId> fused;
    // Each new constant, with its role.
    std::vector<std::pair<ValueId, std::string>> constants;
    std::vector<DialectVersion> dialects;

    std::optional<Values> replacement;
    std::optional<std::string> kind;
    std::optional<Values> operands;
    std::vector<std::pair<std::string, std::optional<AttributeValue>>>
        attributes;
  };

  Rewriting(Module& module, const RewriteOptions& options);

  absl::StatusOr<size_t> Run(absl::Span<const NodeRule> rules) &&;

  Module& module() { return module_; }
  Worklist& worklist() { return worklist_; }
  Attempt& attempt() { return attempt_; }
  InferredTypes& types();

  ValueRef Ref(ValueId value) { return {this, value}; }
  NodeRef Ref(NodeId node) { return {this, node}; }
  // Absent if the match is given up, as it is where one of them found nothing.
  std::optional<Values> IdsOf(absl::Span<const ValueRef> values);
  void Fail(std::string_view why);

  std::string_view Keep(std::string_view text) { return texts_.Keep(text); }

  // The IR does not say which overload a node calls, so no such call is made.
  bool HasOverloads(std::string_view kind) const {
    return overloaded_kinds_.contains(kind);
  }
  // An integer becomes a real where the operator's default is one.
  void SetAttribute(NodeId node, std::string_view name, AttributeValue value);

  // As ValueRef::data.
  TensorId DataOf(ValueId value);

 private:
  // Each returns whether the module was edited.
  bool Try(const NodeRule& rule, NodeId node);
  bool Commit();
  // Each returns the node that stands for the old one, which may be invalid;
  // or nothing if it made no edit.
  std::optional<NodeId> Replace(const Values& results);
  std::optional<NodeId> EditInPlace(const Values& results);

  // Whether it is there, and holds its data, when the rule's node runs.
  bool CanRead(ValueId value) const;
  bool CanMerge(ValueId result, ValueId value) const;
  bool CheckType(const InferredType& was, ValueId value);
  Values ReadsOf(NodeId node) const;
  bool Stays(ValueId value) const;
  bool IsUnneeded(NodeId node) const;
  bool HasEffects(NodeId node) const;
  void EraseUnneeded(Values values, NodeId heir);
  void EraseUnusedAdditions();
  void MergeInto(NodeId heir, NodeId old);
  void TakeIn(NodeId node, uint32_t depth);
  void TakeInAdditions(NameId value_stem, NameId node_stem, uint32_t depth);
  NameId FreshName(NameId stem, std::string_view role);
  absl::Status Finish();

  Module& module_;
  const RewriteOptions options_;
  const ValueId first_added_value_{module_.value_ids().size()};
  Worklist worklist_{module_};
  NodeReplacer replacer_{module_};
  std::optional<InferredTypes> types_;
  std::optional<NameAllocator> fresh_names_;
  IdVector<ValueId, bool> is_trained_;
  const IdVector<ValueId, bool> is_overwritten_;
  absl::flat_hash_set<std::string> overloaded_kinds_;
  // How many rewrites, each of the last one's work, have led to the node.
  IdVector<NodeId, uint32_t> depths_;
  const size_t most_depth_;
  // Erasing them one by one would be quadratic.
  std::vector<ValueId> unread_initializers_;
  std::vector<TensorId> large_tensors_;
  StringArena texts_;
  Attempt attempt_;
  absl::Status status_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_PASSES_REWRITING_REWRITING_H_
