#ifndef NAMEKEEP_LOWERING_NODES_NODE_VIEW_H_
#define NAMEKEEP_LOWERING_NODES_NODE_VIEW_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/types.h"
#include "namekeep/lowering/nodes/shapes.h"

namespace namekeep::lowering {

// Reads a node that may be malformed. The first failure is kept, and every
// accessor then still gives something harmless of the size that was asked for,
// so that a caller needs to look at ok() only at its end.
class NodeView {
 public:
  NodeView(const Module& module, NodeId node) : module_(module), node_(node) {}

  const Module& module() const { return module_; }
  NodeId node() const { return node_; }

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  template <typename... Text>
  void Fail(const Text&... why) {
    if (ok()) status_ = absl::InvalidArgumentError(absl::StrCat(why...));
  }

  size_t operand_count() const { return module_.operands(node_).size(); }
  bool HasOperand(size_t index) const {
    return index < operand_count() && module_.operands(node_)[index].valid();
  }
  // Whether it has two operands of one type, and so broadcasts nothing.
  bool HasAlikeOperands() const {
    return operand_count() == 2 && HasOperand(0) && HasOperand(1) &&
           module_.type(module_.operands(node_)[0]) ==
               module_.type(module_.operands(node_)[1]);
  }
  ValueId Operand(size_t index);
  ValueId Result();

  // Blames the first operand and that one.
  void FailOnBoth(size_t other, std::string_view why) {
    Fail(Describe(Operand(0)), " and ", Describe(Operand(other)), " ", why);
  }

  // As in `"x" (float32[1,3])`.
  std::string Describe(ValueId value) const;

  // Each fails unless the value is a tensor of known element type and rank.
  ElementType ElementOf(ValueId value);
  bool CheckShape(ValueId value);
  Shape ShapeOf(ValueId value);
  Shape ShapeOf(ValueId value, size_t rank);
  int64_t FixedSize(ValueId value, size_t axis);

  // An absent attribute is a failure, unless there is a fallback.
  int64_t Int(std::string_view name,
              std::optional<int64_t> fallback = std::nullopt);
  double Real(std::string_view name,
              std::optional<double> fallback = std::nullopt);
  std::string_view Text(std::string_view name);
  TensorId Data(std::string_view name);
  Integers Ints(std::string_view name);
  Integers Ints(std::string_view name, size_t count, int64_t least,
                int64_t most = kMaxSize);
  // The attributes "begin", "end" and "steps".
  std::vector<Range> Ranges(size_t rank);
  // From the layout that the attribute "layout" gives.
  Integers OrderTo(std::string_view layout);
  Integers OrderFrom(std::string_view layout);

  // From 0, for an axis that may count from the end.
  size_t Axis(int64_t axis, size_t rank);

 private:
  template <typename T>
  T Attribute(std::string_view name, std::string_view what,
              const std::optional<T>& fallback);

  const Module& module_;
  NodeId node_;
  absl::Status status_;
};

// Fails unless the tensor has exactly the data that its type asks for.
absl::Status CheckData(const Module& module, TensorId data);

}  // namespace namekeep::lowering

#endif  // NAMEKEEP_LOWERING_NODES_NODE_VIEW_H_
