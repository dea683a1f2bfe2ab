#ifndef NAMEKEEP_DIALECTS_CORE_NODE_READER_H_
#define NAMEKEEP_DIALECTS_CORE_NODE_READER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "namekeep/dialects/sizes/polynomial.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/remedy.h"

namespace namekeep::dialects {

struct Operator;

// So that the product of two sizes or attributes cannot overflow.
inline constexpr int64_t kMaxSize = INT32_MAX;
inline constexpr size_t kMaxRank = 64;

// A call of a function, whose nodes may refer to the call's attributes.
struct Call {
  NodeId node;
  GraphId function;
  const Call* outer = nullptr;
};

// Reads a node that may be malformed. The first failure is kept, and every
// accessor then still gives something harmless of the size that was asked for,
// so that a caller needs to look at ok() only at its end.
class NodeReader {
 public:
  // With a `row`, an attribute that the node lacks has its default.
  NodeReader(const Module& module, NodeId node, const Operator* row = nullptr,
             const Call* call = nullptr)
      : module_(module), node_(node), row_(row), call_(call) {}

  const Module& module() const { return module_; }
  NodeId node() const { return node_; }
  // Null for an operator that is not known.
  const Operator* row() const { return row_; }
  // That of the node's dialect; the greatest number if the module gives none.
  int64_t opset() const;

  bool ok() const { return status_.ok(); }
  const absl::Status& status() const { return status_; }
  template <typename... Text>
  void Fail(const Text&... why) {
    if (ok()) status_ = InvalidArgument(why...);
  }

  size_t operand_count() const { return module_.operands(node_).size(); }
  size_t result_count() const { return module_.results(node_).size(); }
  bool HasOperand(size_t index) const {
    return index < operand_count() && module_.operands(node_)[index].valid();
  }
  ValueId Operand(size_t index);

  // As in `"x" (float32[1,3])`, with the type that the module states.
  std::string Describe(ValueId value) const;

  // Null if the attribute is absent, and has no default.
  const AttributeValue* Find(std::string_view name) const;
  bool Has(std::string_view name) const { return Find(name) != nullptr; }
  // An absent attribute is a failure, unless there is a fallback.
  int64_t Int(std::string_view name,
              std::optional<int64_t> fallback = std::nullopt);
  bool Flag(std::string_view name) { return Int(name, 0) != 0; }
  double Real(std::string_view name,
              std::optional<double> fallback = std::nullopt);
  std::string_view Text(
      std::string_view name,
      std::optional<std::string_view> fallback = std::nullopt);
  // Fails unless the tensor has exactly the data that its type asks for.
  TensorId Data(std::string_view name);
  Integers Ints(std::string_view name);
  // A default for each item is repeated `count` times.
  Integers Ints(std::string_view name, size_t count, int64_t least,
                int64_t most = kMaxSize);

  // From 0, for an axis that may count from the end.
  size_t Axis(int64_t axis, size_t rank);

 private:
  const AttributeValue* FindGiven(std::string_view name) const;
  template <typename T>
  T Attribute(std::string_view name, std::string_view what,
              const std::optional<T>& fallback);

  const Module& module_;
  NodeId node_;
  const Operator* row_;
  const Call* call_;
  absl::Status status_;
};

// Fails unless the tensor has exactly the data that its type asks for.
absl::Status CheckData(const Module& module, TensorId data);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_CORE_NODE_READER_H_
