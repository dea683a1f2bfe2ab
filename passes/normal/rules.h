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

struct Edit;

struct Rules {
  // For the nodes of that kind, or with an empty one for all. The bodies of
  // functions stay as they are, since a call may leave out any operand.
  void Add(std::string_view kind, std::function<void(const Edit&)> apply);

  const Facts& facts;
  bool drops_ranges = false;
  std::vector<NodeRule> all;
};

void AddInlining(Rules& rules);
void AddSpelling(Rules& rules);
void AddCompoundSpelling(Rules& rules);
void AddStripping(Rules& rules);
void AddConstantFolding(Rules& rules);
void AddSinking(Rules& rules);
void AddBatchNormFolding(Rules& rules);
void AddNormFolding(Rules& rules);
void AddGainFolding(Rules& rules);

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
  // Whether arithmetic of the two may be done in another order. That must not
  // overflow, nor move a size that is computed in reals to the next integer.
  bool MayReorder(ValueRef x, ValueRef constant) const;
  // Of a node with two such operands, the one that varies and the constant.
  // Else neither.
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
  bool drops_ranges;
};

// Absent if one cannot be copied. With a `call`, references are resolved.
std::optional<Attributes> AttributesOf(const Module& module, NodeId node,
                                       const dialects::Call* call = nullptr);

}  // namespace namekeep::normal

#endif  // NAMEKEEP_PASSES_NORMAL_RULES_H_
