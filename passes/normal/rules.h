// The rules of each Normalization, and the words that they are written in.

#ifndef NAMEKEEP_PASSES_NORMAL_RULES_H_
#define NAMEKEEP_PASSES_NORMAL_RULES_H_

#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/dialects/core/node_reader.h"
#include "namekeep/passes/normal/facts.h"
#include "namekeep/passes/rewriter.h"

namespace namekeep::normal {

inline constexpr int64_t kFirstOpsetWithScalesByAxis = 13;

using Rules = std::vector<NodeRule>;

// `facts` must outlive the rules.
void AddInlining(const Facts& facts, Rules& rules);
void AddSpelling(const Facts& facts, Rules& rules);
void AddCompoundSpelling(const Facts& facts, Rules& rules);
void AddRangeDropping(const Facts& facts, Rules& rules);
void AddStripping(const Facts& facts, Rules& rules);
void AddConstantFolding(const Facts& facts, Rules& rules);
void AddSinking(const Facts& facts, Rules& rules);
void AddBatchNormFolding(const Facts& facts, Rules& rules);
void AddNormFolding(const Facts& facts, Rules& rules);
void AddGainFolding(const Facts& facts, Rules& rules);

// One attempt on one node. What it adds is of ONNX, in the model's opset.
struct Edit {
  ValueRef In(size_t index) const { return node.operand(index); }
  // The operand, or else an omitted one.
  ValueRef Optional(size_t index) const {
    return In(index) ? In(index) : rewriter.Omitted();
  }
  const dialects::Operator& row() const { return facts.RowOf(node.id()); }
  int64_t opset() const;
  bool GivesReals() const;
  bool IsFixed(ValueRef value) const { return facts.IsFixed(value.id()); }
  // Of a node with two operands that may change places, the one that varies and
  // the fixed one. Else neither.
  std::pair<ValueRef, ValueRef> Parted(NodeRef other) const;

  ValueRef Op(std::string_view op, absl::Span<const ValueRef> operands,
              Attributes attributes = {}) const;
  // As `model`, with other operands, and with `changes` to its attributes.
  ValueRef Like(NodeRef model, absl::Span<const ValueRef> operands,
                Attributes changes = {}) const;
  ValueRef List(std::string_view role, const Ints& integers) const;
  ValueRef Number(double number, ValueRef like) const;
  ValueRef Cast(ValueRef value, ElementType element) const;
  ValueRef Clip(ValueRef value, double least, double greatest) const;
  ValueRef Reshape(ValueRef value, const Ints& shape) const {
    return Op("Reshape", {value, List("shape", shape)});
  }
  ValueRef Flatten(ValueRef value) const {
    return value.rank() == 1 ? value : Reshape(value, {-1});
  }
  ValueRef Transpose(ValueRef value, const Ints& order) const {
    return Op("Transpose", {value}, {{"perm", order}});
  }
  // With its axes as an operand or as an attribute, as the opset has it.
  ValueRef Along(std::string_view op, ValueRef value, const Ints& axes,
                 Attributes attributes = {}) const;
  // Does nothing for a handle that is false.
  void Becomes(ValueRef value) const {
    if (value) rewriter.Replace(value);
  }

  const Facts& facts;
  Rewriter& rewriter;
  NodeRef node;
};

// A rule for the nodes of that kind, or with an empty one for all.
void AddRule(const Facts& facts, std::string_view kind,
             std::function<void(const Edit&)> apply, Rules& rules);

// Absent if one cannot be copied. With a `call`, references are resolved.
std::optional<Attributes> AttributesOf(const Module& module, NodeId node,
                                       const dialects::Call* call = nullptr);

}  // namespace namekeep::normal

#endif  // NAMEKEEP_PASSES_NORMAL_RULES_H_
